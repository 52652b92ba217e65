#include "query/answer/workers.h"

#include "analyze/profile.h"

bool lf_fetch_extremes(const lf_answer *answer, int32_t config, lf_extremes *extremes)
{
    const lf_runs *runs = &answer->catalog->runs;
    lf_threads threads = LF_EMPTY(threads);
    bool read = true;
    extremes->run = -1;
    for (int32_t i = 0; read && extremes->run < 0 && i < answer->catalog->configs.run_count[config];
         i++) {
        int32_t run = lf_config_runs(answer->catalog, config)[i];
        if (runs->thread_count[run] < 2)
            continue;
        read = lf_store_read(answer->query->contents->store, &threads.table, LF_ALL_COLUMNS,
                             (size_t)runs->first_thread[run], (size_t)runs->thread_count[run],
                             answer->error);
        if (read && lf_find_extremes(&threads, &extremes->busiest, &extremes->idlest))
            extremes->run = run;
    }
    lf_table_free(&threads.table);
    return read;
}

/* What to call a thread or a process in a note; NULL after a failure to read. */
static const char *worker_name(const lf_answer *answer, const lf_load *load)
{
    if (load->thread >= 0)
        return lf_arena_format(answer->arena, "thread %d", load->thread);
    if (load->rank >= 0)
        return lf_arena_format(answer->arena, "rank %d", load->rank);
    const char *host;
    if (!lf_store_read_column(answer->query->contents->store, &lf_hosts_schema,
                              LF_INDEX(hosts, name), (size_t)load->node, 1, (void *)&host,
                              answer->error))
        return NULL;
    return lf_arena_format(answer->arena, "process %d%s%s", load->process, *host ? " on " : "",
                           host);
}

bool lf_note_extremes(const lf_answer *answer, int32_t config)
{
    lf_extremes it = {.run = -1};
    if (answer->result->view.for_people && !lf_fetch_extremes(answer, config, &it))
        return false;
    if (it.run < 0 || it.busiest.useful_s - it.idlest.useful_s <
                          lf_step_s(answer->catalog->runs.time_step_s[it.run]))
        return true;
    const char *busiest = worker_name(answer, &it.busiest),
               *idlest = worker_name(answer, &it.idlest);
    if (!busiest || !idlest)
        return false;
    const lf_configs *configs = &answer->catalog->configs;
    bool per_thread = it.busiest.thread < 0 && answer->catalog->runs.stated_threads[it.run] > 1;
    lf_section_note(
        answer->result,
        "In %s%s, %s is the busiest, with %s of useful time%s, and %s the idlest, with %s.",
        configs->run_count[config] > 1 ? "one run of " : "", answer->config_names[config], busiest,
        lf_seconds(answer->result, it.busiest.useful_s), per_thread ? " a thread" : "", idlest,
        lf_seconds(answer->result, it.idlest.useful_s));
    return true;
}

void lf_warn_of_layouts(const lf_answer *answer, const int32_t *configs, size_t count)
{
    const lf_catalog *catalog = answer->catalog;
    lf_texts unmet = {0};
    for (size_t i = 0; i < count; i++)
        for (int32_t r = 0; r < catalog->configs.run_count[configs[i]]; r++) {
            int32_t run = lf_config_runs(catalog, configs[i])[r],
                    asked = lf_unmet_request(catalog, run);
            if (!asked)
                continue;
            LF_PUSH(unmet, lf_arena_format(answer->arena, "%s asked for %d and had %d",
                                           answer->config_names[configs[i]], asked,
                                           catalog->runs.workers[run]));
            break;
        }
    if (unmet.count)
        lf_result_warn_of(answer->result, NULL, catalog->configs.name[*configs],
                          "%s: the workers seen are not as many as requested: %s",
                          catalog->configs.app[*configs],
                          lf_list(answer->arena, unmet.items, unmet.count, 4));
    free(unmet.items);
}
