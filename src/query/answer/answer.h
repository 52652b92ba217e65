/* What the questions share in building a result: rows that name a config, a loop and the labels. */
#ifndef LF_QUERY_ANSWER_ANSWER_H
#define LF_QUERY_ANSWER_ANSWER_H

#include "analyze/groups/groups.h"
#include "query/query.h"
#include "render/result.h"

/* The first fields of a result. A question numbers its own from one of the two ends. */
enum {
    LF_FIELD_APP,
    LF_FIELD_CONFIG,
    LF_CONFIG_FIELDS,
    LF_FIELD_LOOP = LF_CONFIG_FIELDS,
    LF_FIELD_KIND,
    LF_FIELD_FUNCTION,
    LF_FIELD_FILE,
    LF_FIELD_FIRST_LINE,
    LF_FIELD_LAST_LINE,
    LF_LOOP_FIELDS
};

/* A label or a fact as a field. */
typedef struct {
    const char *key;
    const char *const *values;
    int field;
} lf_keyed_field;

typedef struct {
    lf_query *query;
    const lf_catalog *catalog;
    lf_result *result;
    lf_arena *arena; /* the result's */
    lf_error *error;
    lf_keyed_field *keyed;
    size_t keyed_count;
} lf_answer;

lf_answer lf_answer_start(lf_query *query, lf_result *result, lf_error *error);
/* Adds a field for each key. One whose name is taken gets `prefix` before it. */
void lf_answer_add_keyed(lf_answer *answer, const lf_keyed *keyed, const char *prefix,
                         bool with_repeat);
/* Makes sure that there is a field for a key that a question is asked along. */
void lf_answer_add_key(lf_answer *answer, const char *key, const char *const *column);
int lf_key_field(const lf_answer *answer, const char *key, const char *const *column);
/* Adds `shared` of the fields above, the rest of `fields`, and the labels. Fails if the store
 * has no runs. */
bool lf_answer_add_fields(lf_answer *answer, size_t shared, const lf_field *fields, size_t count);

void lf_put_keyed(const lf_answer *answer, lf_cell *row, int32_t run);
lf_cell *lf_add_config_row(const lf_answer *answer, int32_t config);
lf_cell *lf_add_loop_row(const lf_answer *answer, int32_t config, int32_t loop);
/* For a row that stands for many configs. */
void lf_forget_config(const lf_answer *answer, lf_cell *row);

/* A count from the store, where -1 is missing. */
double lf_count_cell(int32_t count);
/* "25/31". */
const char *lf_runs_cell(const lf_answer *answer, size_t with_loop, size_t all);

/* "Total Time" or "Profiled Time". */
const char *lf_clock_title(lf_clock clock);
/* "app", or "app (name)" if the name says more. */
const char *lf_title(const lf_answer *answer, const char *app, const char *name);
/* "app (config)", or "app" for its only config. */
const char *lf_config_title(const lf_answer *answer, int32_t config);
/* "variant=v00", or the name of the base where a group is not along labels. */
const char *lf_base_title(const lf_answer *answer, const lf_group *group);
/* "Total Time 13.81 s (median of 31 runs, spread 0.46%)". */
const char *lf_whole_run(const lf_answer *answer, int32_t config);
/* Conditions, quoted for a shell, that choose this config: "--where threads=8". With a key, they
 * choose all the configs along it. */
const char *lf_where_hint(const lf_answer *answer, int32_t config, const char *along);
/* The labels whose values differ within a chosen app, as a list; "" if there are none. */
const char *lf_varying_labels(const lf_answer *answer);

/* Passes on the groups' warnings, and makes their texts last as long as the result. */
void lf_adopt_groups(const lf_answer *answer, lf_groups *groups);

/* Fails if the store has no runs. */
bool lf_require_runs(const lf_answer *answer);

#endif
