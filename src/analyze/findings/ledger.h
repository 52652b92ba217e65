/* Where the seconds of a run, or of the difference between two, went: terms that add up. Every
 * "why" that loopfold gives is read from here. */
#ifndef LF_ANALYZE_FINDINGS_LEDGER_H
#define LF_ANALYZE_FINDINGS_LEDGER_H

#include "analyze/findings/cause.h"
#include "study/groups.h"

/* Less than this prints as 0.00. */
#define LF_LEAST_SECONDS 0.005

typedef enum { LF_ASKS_PROFILE, LF_ASKS_SCALING, LF_ASKS_COMPARE } lf_ledger_question;
/* "profile", "scaling" or "compare". */
const char *lf_ledger_question_name(lf_ledger_question question);

typedef struct {
    lf_ledger_question question;
    lf_clock clock;
    int32_t base_config; /* -1 for a profile */
    int32_t config;
    double ideal_speedup; /* that the base's times are divided by; 1 unless scaling */
} lf_ledger_subject;

lf_ledger_subject lf_subject_of_config(const lf_catalog *catalog, int32_t config);
lf_ledger_subject lf_subject_of_point(const lf_group *series, size_t point);
lf_ledger_subject lf_subject_of_pair(lf_clock clock, int32_t base_config, int32_t config);

/* Times are means over the repeats, since medians do not add up. */
typedef struct {
    lf_term_kind kind;
    int32_t part; /* or -1 */
    const char *name, *module, *category;
    double base_s, time_s, delta_s;
    bool may_have_shifted; /* one side lacks it or has other code in it */
} lf_term;

typedef LF_VECTOR(lf_term) lf_terms;

/* Zero one to start. */
typedef struct {
    lf_ledger_subject subject;
    lf_of of;
    double base_weight, weight; /* from a part's Time w.r.t. Wall Time to its term */
    size_t pairs;               /* of points, if it is the mean of several ledgers; else 0 */
    lf_term whole;
    /* The largest first, in the direction of the whole. None if a side has no whole-run time. */
    lf_terms terms;
} lf_ledger;

typedef LF_VECTOR(lf_ledger) lf_ledgers;

/* What can replace a ledger with that of any subject. `draw` is false after a failure to read. */
typedef struct {
    bool (*draw)(const void *context, const lf_ledger_subject *subject, lf_ledger *ledger,
                 lf_error *error);
    const void *context;
    lf_error *error; /* for `draw` */
} lf_ledger_source;

/* Replaces a ledger. The profiles are of the catalog's parts, and have LF_COMPARE_NEEDS. `base` is
 * NULL for a profile. */
void lf_draw_ledger(const lf_catalog *catalog, const lf_ledger_subject *subject,
                    const lf_profile *base, const lf_profile *test, lf_ledger *ledger);
/* Replaces a ledger with the mean of the first, whose subject it takes, and of those like it. */
void lf_average_ledgers(const lf_ledger *ledgers, size_t count, lf_ledger *mean);
void lf_ledger_free(lf_ledger *ledger);
void lf_ledgers_free(lf_ledgers *ledgers);
/* Its term for what a term of another ledger stands for, or NULL. */
const lf_term *lf_find_term(const lf_ledger *ledger, const lf_term *like);

/* Appends a term for each part of two more profiles of the same configs, weighted as in the ledger.
 */
void lf_add_terms(const lf_ledger *ledger, lf_of of, const lf_parts *parts, const lf_profile *base,
                  const lf_profile *test, lf_terms *terms);
/* Orders terms as those of the ledger are. */
void lf_sort_terms(const lf_ledger *ledger, lf_term *terms, size_t count);
/* How much the two sides differ, from 0 to 1; 0 for a profile. */
double lf_weight_of_ledger(const lf_ledger *ledger);
/* A difference as a share of that of the whole; NaN if the whole has none to speak of. */
double lf_share_pct(const lf_ledger *ledger, double delta_s);
lf_cause lf_cause_of(const lf_term *term);
/* The largest term that holds over half of the change, and did not just take over the time of
 * others; else such a category of functions; else no name. */
lf_cause lf_mostly_in(const lf_ledger *ledger);

#endif
