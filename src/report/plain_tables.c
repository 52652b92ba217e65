#include "report/plain_tables.h"

#include "query/answer/statistics.h"
#include "query/answer/workers.h"
#include "query/fetch/profiles.h"

static void begin_section(lf_result *result)
{
    lf_section_begin(result, (const int[]){LF_NO_FIELD}, "%s", "");
}

bool lf_list_stats(const lf_query *query, lf_result *result, lf_error *error)
{
    const lf_app *app = query->apps;
    lf_answer answer = lf_answer_start(query, result, error);
    lf_field fields[LF_STAT_FIELDS];
    lf_describe_statistics(fields);
    lf_profile profile = {0};
    bool done = lf_answer_add_fields(&answer, LF_PART_FIELDS, fields, LF_STAT_FIELDS);
    for (size_t i = 0; done && i < app->config_count; i++) {
        done = lf_fetch_profile(query, app->configs[i], LF_ALL_COLUMNS & ~LF_BIT(stats, config),
                                &profile, error);
        begin_section(result);
        for (size_t row = 0; done && row < profile.stats.rows; row++)
            lf_put_statistics(&answer,
                              lf_add_own_row(&answer, app->configs[i], profile.stats.part[row]),
                              &profile, row);
    }
    lf_profile_release(&profile);
    return lf_answer_finish(&answer, done) == LF_ANSWERED;
}

typedef struct {
    int32_t rank, node, process, thread;
    double time_s, useful_s;
} worker;

typedef LF_VECTOR(worker) worker_list;

static int by_process_and_thread(const void *left, const void *right)
{
    const worker *a = left, *b = right;
    if (a->rank != b->rank || a->node != b->node)
        return a->rank != b->rank ? LF_ORDER(a->rank, b->rank) : LF_ORDER(a->node, b->node);
    return a->process != b->process ? LF_ORDER(a->process, b->process)
                                    : LF_ORDER(a->thread, b->thread);
}

/* Replaces `workers` with those of the config's first run that has several threads, if any. */
static bool fetch_workers(const lf_answer *answer, int32_t config, worker_list *workers)
{
    const lf_runs *runs = &answer->catalog->runs;
    lf_threads threads = LF_EMPTY(threads);
    bool read = true;
    for (int32_t i = 0; read && !threads.rows && i < answer->catalog->configs.run_count[config];
         i++) {
        int32_t run = lf_config_runs(answer->catalog, config)[i];
        read = runs->thread_count[run] < 2 ||
               lf_store_read(answer->query->contents->store, &threads.table, LF_ALL_COLUMNS,
                             (size_t)runs->first_thread[run], (size_t)runs->thread_count[run],
                             answer->error);
    }
    workers->count = 0;
    for (size_t row = 0; read && row < threads.rows; row++)
        if (threads.helper[row] != 1)
            LF_PUSH(*workers, (worker){threads.rank[row], threads.node[row], threads.process[row],
                                       threads.thread[row], lf_printed(threads.time_s[row]),
                                       lf_printed(threads.useful_s[row])});
    LF_SORT(*workers, by_process_and_thread);
    lf_table_free(&threads.table);
    return read;
}

bool lf_list_threads(const lf_query *query, size_t most, lf_result *result, lf_error *error)
{
    enum { CONFIG, COUNT, RANK, PROCESS, TIME, USEFUL };
    static const lf_field fields[] = {{.name = "config"},
                                      {.name = "count", .style = LF_STYLE_COUNT},
                                      {.name = "rank", .style = LF_STYLE_COUNT},
                                      {.name = "process", .style = LF_STYLE_COUNT},
                                      {.name = "time_s", .style = LF_STYLE_HUNDREDTHS},
                                      {.name = "useful_s", .style = LF_STYLE_HUNDREDTHS}};
    result->view.for_people = result->view.for_report = true;
    const lf_answer answer = lf_answer_start(query, result, error);
    lf_result_add_fields(result, fields, LF_COUNT(fields));
    worker_list workers = {0};
    bool read = true;
    for (size_t i = 0; read && i < query->apps->config_count; i++) {
        int32_t config = query->apps->configs[i];
        read = fetch_workers(&answer, config, &workers);
        if (!read || workers.count < 2)
            continue;
        begin_section(result);
        size_t step = (workers.count + most - 1) / most;
        for (size_t first = 0; first < workers.count; first += step) {
            size_t count = LF_MIN(step, workers.count - first);
            lf_cell *row = lf_section_add_row(result);
            row[CONFIG].text = query->catalog.configs.name[config];
            row[COUNT].number = (double)count;
            row[RANK].number = lf_count_cell(workers.items[first].rank);
            row[PROCESS].number = lf_count_cell(workers.items[first].process);
            row[TIME].number = row[USEFUL].number = 0;
            for (size_t k = first; k < first + count; k++) {
                row[TIME].number += workers.items[k].time_s / (double)count;
                row[USEFUL].number += workers.items[k].useful_s / (double)count;
            }
        }
        read = lf_note_extremes(&answer, config);
    }
    free(workers.items);
    return read;
}

void lf_list_unused_exports(const lf_exports *exports, lf_result *result)
{
    enum { PATH, STATUS, MESSAGE };
    static const lf_field fields[] = {{.name = "path"}, {.name = "status"}, {.name = "message"}};
    lf_result_add_fields(result, fields, LF_COUNT(fields));
    for (lf_export_status status = LF_EXPORT_REJECTED; status <= LF_EXPORT_DUPLICATE; status++) {
        begin_section(result);
        for (size_t i = 0; i < exports->rows; i++) {
            if (exports->status[i] != (int8_t)status)
                continue;
            lf_cell *row = lf_section_add_row(result);
            row[PATH].text = exports->path[i];
            row[STATUS].text = lf_enum_member("export_status", status);
            row[MESSAGE].text = exports->message[i];
        }
        lf_section_end(result, LF_NO_FIELD, SIZE_MAX);
    }
}
