#include "parallel/progress.h"

#include "base/clock.h"
#include "base/log.h"
#include "base/memory.h"
#include "parallel/check.h"
#include "parallel/team.h"

#include <stdio.h>
#include <unistd.h>

#define SUM_EVERY_S 0.1
#define BAR_AFTER_S 0.25
#define FIRST_LINE_S 2.0
#define LINE_EVERY_S 10.0

enum { DONE, FINISHED, FIGURES };

struct lf_progress {
    const char *what;
    uint64_t total, mine[FIGURES], sent[FIGURES], sum[FIGURES];
    MPI_Request summing;
    double started, next_sum, next_show;
    bool silent, on_terminal, has_bar;
};

lf_progress *lf_progress_start(const char *what, uint64_t total, bool quiet)
{
    lf_progress *progress = lf_alloc(1, sizeof *progress);
    double now = lf_now();
    bool on_terminal = isatty(STDERR_FILENO);
    *progress = (lf_progress){.what = what,
                              .total = LF_MAX(total, 1),
                              .summing = MPI_REQUEST_NULL,
                              .started = now,
                              .next_sum = now + SUM_EVERY_S,
                              .next_show = now + (on_terminal ? BAR_AFTER_S : FIRST_LINE_S),
                              .silent = quiet || !lf_is_root(),
                              .on_terminal = on_terminal};
    return progress;
}

static void show(lf_progress *progress, uint64_t done)
{
    static const char bar[] = "##############################";
    const int width = sizeof bar - 1;
    double now = lf_now(), share = (double)done / (double)progress->total;
    if (progress->silent || now < progress->next_show)
        return;
    progress->next_show = now + (progress->on_terminal ? SUM_EVERY_S : LINE_EVERY_S);
    progress->has_bar = progress->on_terminal;
    if (progress->on_terminal)
        (void)fprintf(stderr, "\r%s [%-*.*s] %3.0f%%", progress->what, width, (int)(share * width),
                      bar, 100 * share);
    else
        lf_log_note("%s: %.0f%% after %.0f s", progress->what, 100 * share,
                    now - progress->started);
}

static void start_sum(lf_progress *progress)
{
    memcpy(progress->sent, progress->mine, sizeof progress->sent);
    lf_mpi(MPI_Iallreduce(progress->sent, progress->sum, FIGURES, MPI_UINT64_T, MPI_SUM,
                          MPI_COMM_WORLD, &progress->summing));
    progress->next_sum = lf_now() + SUM_EVERY_S;
}

void lf_progress_add(lf_progress *progress, uint64_t done)
{
    progress->mine[DONE] += done;
    if (lf_team_size() == 1) {
        show(progress, progress->mine[DONE]);
    } else if (progress->summing != MPI_REQUEST_NULL) {
        int complete;
        lf_mpi(MPI_Test(&progress->summing, &complete, MPI_STATUS_IGNORE));
        if (complete)
            show(progress, progress->sum[DONE]);
    } else if (lf_now() >= progress->next_sum) {
        start_sum(progress);
    }
}

void lf_progress_finish(lf_progress *progress)
{
    /* Ranks keep summing until a sum shows that all have finished. They see the same sums in the
     * same order, so they stop at the same one. */
    double start = lf_now();
    progress->mine[FINISHED] = 1;
    for (bool more = lf_team_size() > 1; more;) {
        if (progress->summing == MPI_REQUEST_NULL)
            start_sum(progress);
        lf_mpi(MPI_Wait(&progress->summing, MPI_STATUS_IGNORE));
        more = progress->sum[FINISHED] < (uint64_t)lf_team_size();
        show(progress, progress->sum[DONE]);
    }
    lf_count_waiting(start);
    if (progress->has_bar)
        (void)fputs("\r\033[K", stderr);
    free(progress);
}
