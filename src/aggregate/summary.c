#include "aggregate/summary.h"

#include "base/log.h"
#include "parallel/team.h"
#include "study/tokens.h"

static void add_count(lf_buffer *line, size_t count, const char *one, const char *many)
{
    lf_buffer_format(line, "%s%zu %s", line->size ? ", " : "", count, count == 1 ? one : many);
}

void lf_print_summary(const lf_numbering *numbering, const lf_grouping *grouping,
                      const char *output, double seconds)
{
    const lf_catalog *catalog = &grouping->catalog;
    size_t last = catalog->runs.rows - 1, loops = 0;
    for (size_t loop = 0; loop < catalog->loops.rows; loop++)
        loops += catalog->loops.kind[loop] == LF_LOOP;
    lf_buffer line = {0};
    add_count(&line, numbering->app_count, "app", "apps");
    add_count(&line, catalog->runs.rows, "run", "runs");
    if (memchr(catalog->runs.has_regions, 0, catalog->runs.rows)) {
        add_count(
            &line,
            (size_t)(catalog->runs.first_observation[last] + catalog->runs.observation_count[last]),
            "observation", "observations");
        add_count(&line, loops, "loop", "loops");
    }
    add_count(&line, grouping->series.list.count, "series", "series");
    add_count(&line, grouping->comparisons.list.count, "comparison", "comparisons");
    lf_log_note("Stored: %s", lf_buffer_text(&line));
    lf_log_note("Wrote %s in %.2f s on %d rank%s", output, seconds, lf_team_size(),
                lf_team_size() == 1 ? "" : "s");
    lf_buffer_free(&line);
}

/* Whether the names in which two paths differ hold a number, a compiler or the like. */
static bool differs_by_setting(const char *path, const char *other, lf_arena *arena)
{
    const char *start = path;
    for (size_t i = 0; path[i] && path[i] == other[i]; i++)
        start = path[i] == '/' ? path + i + 1 : start;
    lf_tokens tokens = lf_tokenize(start, arena);
    for (size_t i = 0; i < tokens.count; i++)
        if (tokens.items[i].kind != LF_TOKEN_TEXT)
            return true;
    return false;
}

void lf_suggest_init(const lf_aggregate_options *options, const lf_inventory *inventory)
{
    enum { ENOUGH_PAIRS = 2 };
    if (options->job_file || options->update || options->files_from)
        return;
    lf_arena arena = {0};
    const lf_export_entry *last = NULL;
    size_t steps = 0;
    for (size_t i = 0; i < inventory->entries.count && steps < ENOUGH_PAIRS; i++) {
        const lf_export_entry *it = &inventory->entries.items[i];
        if (!it->is.run_count || !it->is.is_on_disk || *it->labels)
            continue;
        lf_arena_reset(&arena);
        steps += last && (lf_same(it->runs->stated_app, last->runs->stated_app) ||
                          differs_by_setting(it->path, last->path, &arena));
        last = it;
    }
    if (steps == ENOUGH_PAIRS) {
        bool is_plain = options->input_count == 1 && !strpbrk(*options->inputs, " *{'\"$");
        lf_log_note("%s, run: loopfold init %s",
                    last->runs->is.has_regions
                        ? "To draft a job that pools any repeats among these runs"
                        : "These look like a sweep with no labels; to draft a job that has them",
                    is_plain ? *options->inputs : "INPUT...");
    }
    lf_arena_free(&arena);
}
