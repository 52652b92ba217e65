#include "query/fetch/programs.h"

#include "query/fetch/profiles.h"
#include "study/programs.h"

static void add_app(lf_programs *programs, const lf_query *query, const lf_app *app,
                    const lf_stats *stats)
{
    const lf_loops *loops = &query->catalog.loops;
    lf_code *codes = lf_alloc(stats->rows, sizeof *codes);
    size_t count = 0;
    for (size_t row = 0; row < stats->rows; row++) {
        int32_t loop = stats->part[row];
        if (loops->kind[loop] == LF_PART)
            codes[count++] = (lf_code){"", loops->function[loop], loops->file[loop],
                                       loops->first_line[loop], stats->median_s[row]};
    }
    int32_t run = *lf_config_runs(&query->catalog, *app->configs);
    lf_programs_add(programs, app->name, lf_label_or_fact(&query->catalog, "command", run), codes,
                    count);
    free(codes);
}

bool lf_fetch_programs(const lf_query *query, int32_t *of_app, lf_error *error)
{
    lf_programs *programs = lf_programs_create();
    lf_profile profile = {0};
    bool read = true;
    for (const lf_app *app = query->apps; read && app < query->apps + query->app_count; app++) {
        read = lf_fetch_profile(query, *app->configs, LF_SCALING_NEEDS, &profile, error);
        if (read)
            add_app(programs, query, app, &profile.stats);
    }
    if (read)
        (void)lf_programs_settle(programs);
    for (size_t i = 0; read && i < query->app_count; i++)
        of_app[i] = lf_program_of(programs, i);
    lf_profile_release(&profile);
    lf_programs_destroy(programs);
    return read;
}
