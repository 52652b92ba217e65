/* What the questions share in building a result: rows that name a config, a part and the labels. */
#ifndef LF_QUERY_ANSWER_ANSWER_H
#define LF_QUERY_ANSWER_ANSWER_H

#include "analyze/findings/findings.h"
#include "query/answer/status.h"
#include "query/fetch/detail.h"
#include "query/fetch/lines.h"
#include "query/measure.h"
#include "render/result.h"

/* The first fields of a result. A question numbers its own fields from LF_CONFIG_FIELDS or from
 * LF_PART_FIELDS. */
enum {
    LF_FIELD_APP,
    LF_FIELD_CONFIG,
    LF_CONFIG_FIELDS,
    LF_FIELD_PART = LF_CONFIG_FIELDS, /* any part for people; only a loop for programs */
    LF_FIELD_KIND,
    LF_FIELD_FUNCTION,
    LF_FIELD_FILE,
    LF_FIELD_FIRST_LINE,
    LF_FIELD_LAST_LINE,
    LF_FIELD_MODULE,
    LF_FIELD_CATEGORY,
    LF_FIELD_FROM_LOOPS,
    LF_FIELD_OWN_NAME, /* for the report: a loop's name with this config's lines */
    LF_PART_FIELDS
};

/* A label or a fact as a field. */
typedef struct {
    const char *key;
    const char *const *values;
    int field;
} lf_keyed_field;

typedef struct {
    const lf_query *query;
    const lf_catalog *catalog;
    const char *const *config_names; /* short for people, and whole for programs */
    /* The names of configs in cells and as the subjects of warnings. They are `config_names`,
     * except that the report gets whole names, as it joins answers by them. */
    const char *const *config_keys;
    lf_result *result;
    lf_arena *arena; /* the result's */
    lf_error *error;
    lf_line_cache *lines;
    lf_detail_cache *detail;
    lf_keyed_field *keyed;
    size_t keyed_count;
    lf_app_findings *findings; /* for each app of the query; NULL if they are not wanted */
    int ledger_fields;         /* the index of the first ledger field; see ledger_rows.h */
    int cohort_field;
    int differs_field; /* see caveats.h */
    bool is_unanswered;
} lf_answer;

lf_answer lf_answer_start(const lf_query *query, lf_result *result, lf_error *error);
/* Switches to a query that has the same runs in other configs. Call it before the fields are
 * added. */
void lf_answer_use(lf_answer *answer, const lf_query *query);
/* The names of configs for a table whose title gives the cohort. They are `config_keys`, except
 * that people get shorter ones. */
const char *const *lf_names_in_cohort(const lf_answer *answer);
lf_answer_status lf_answer_finish(const lf_answer *answer, bool done);

/* Where to put what is concluded about a chosen app, or NULL. */
lf_app_findings *lf_findings_of(const lf_answer *answer, const char *app);

/* As LF_FAIL, where the store is sound but the chosen runs hold no answer. */
#define LF_UNANSWERED(answer, ...)                                                                 \
    ((answer)->is_unanswered = true, LF_FAIL((answer)->error, __VA_ARGS__))

/* Adds a field after the labels, and returns it. A label of that name gets `label_` before it. */
int lf_answer_add_field(lf_answer *answer, lf_field field);
/* Adds a field for each key. One whose name is taken gets `prefix` before it. */
void lf_answer_add_keyed(lf_answer *answer, const lf_keyed *keyed, const char *prefix,
                         bool with_repeat);
/* Makes sure that there is a field for a key that a question is asked along. */
void lf_answer_add_key(lf_answer *answer, const char *key, const char *const *column);
int lf_key_field(const lf_answer *answer, const char *key, const char *const *column);
/* Adds the first `shared` of the common fields above, then the rest of `fields`, the labels and
 * `cohort`. Loops have a `module` only if `fields` describes it. Fails if the store has no runs. */
bool lf_answer_add_fields(lf_answer *answer, size_t shared, const lf_field *fields, size_t count);
/* The same for rows that are of a part in many configs, and so have no config, labels or cohort. */
bool lf_answer_add_part_fields(lf_answer *answer, const lf_field *fields, size_t count);

void lf_put_keyed(const lf_answer *answer, lf_cell *row, int32_t run);
lf_cell *lf_add_config_row(const lf_answer *answer, int32_t config);
lf_cell *lf_add_part_row(const lf_answer *answer, int32_t config, int32_t part);
/* As lf_add_part_row, for a question about that config alone. A loop is given the lines that it has
 * in that config. */
lf_cell *lf_add_own_row(const lf_answer *answer, int32_t config, int32_t part);
/* A loop's name, with the lines that it has in this config. */
const char *lf_own_name(const lf_answer *answer, int32_t config, int32_t loop);
/* The field that people see beside a part's name: a loop's function, or a function's module. */
int lf_place_field(const lf_answer *answer);
/* "loop", "function" and so on; and their plurals. */
const char *lf_part_noun(const lf_answer *answer);
const char *lf_part_plural(const lf_answer *answer);
/* A function's name in source form, and short enough for a sentence. */
const char *lf_short_name(const lf_answer *answer, const char *name);
/* The name of a cause as people see it; "" if nothing is to blame. */
const char *lf_cause_name(const lf_answer *answer, lf_cause cause);
/* Blanks the config, cohort and labels of a row that stands for many configs. */
void lf_forget_config(const lf_answer *answer, lf_cell *row);

/* A count from the store as a cell: -1, which means missing, becomes NaN. */
double lf_count_cell(int32_t count);
/* How many runs have a part, as "25/31". It is "" for a single run, and for programs. */
const char *lf_runs_cell(const lf_answer *answer, size_t with_loop, size_t all);

/* Passes on the groups' warnings, and makes their texts last as long as the result. */
void lf_adopt_groups(const lf_answer *answer, lf_groups *groups);

/* There is no answer if the store has no runs. */
bool lf_require_runs(lf_answer *answer);

#endif
