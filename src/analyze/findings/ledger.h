/* Where the seconds of a run, or of the difference between two, went: terms that add up. Every
 * "why" that loopfold gives is read from here. */
#ifndef LF_ANALYZE_FINDINGS_LEDGER_H
#define LF_ANALYZE_FINDINGS_LEDGER_H

#include "analyze/findings/cause.h"
#include "analyze/findings/waiting.h"
#include "study/groups.h"

typedef enum { LF_ASKS_PROFILE, LF_ASKS_SCALING, LF_ASKS_COMPARE } lf_ledger_question;
/* "profile", "scaling" or "compare". */
const char *lf_ledger_question_name(lf_ledger_question question);

typedef struct {
    lf_ledger_question question;
    lf_clock clock;
    int32_t base_config; /* -1 for a profile */
    int32_t config;
    double ideal_speedup; /* the base's times are divided by this; 1 unless scaling */
} lf_ledger_subject;

lf_ledger_subject lf_subject_of_config(const lf_catalog *catalog, int32_t config);
lf_ledger_subject lf_subject_of_point(const lf_group *series, size_t point);
lf_ledger_subject lf_subject_of_pair(lf_clock clock, int32_t base_config, int32_t config);

/* One row of a ledger. Its times are means over the repeats, since medians do not add up. */
typedef struct {
    lf_term_kind kind;
    int32_t part; /* -1 if the term is not a part */
    const char *name, *module, *category;
    double base_s, time_s, delta_s;
    double base_waiting_s, waiting_s; /* how much of each time is blamed on it; see waiting.h */
    bool may_have_shifted;            /* one side lacks the part, or has other code in it */
} lf_term;

typedef LF_VECTOR(lf_term) lf_terms;

/* Initialise with {0}. */
typedef struct {
    lf_ledger_subject subject;
    lf_of of;
    double time_step_s; /* the coarser of its sides; see precision.h */
    lf_waiting_shares base_waiting,
        waiting;  /* what turns a part's time on each side into its term */
    size_t pairs; /* how many ledgers this is the mean of; 0 if only one */
    lf_term whole;
    /* The largest losses come first, or the largest gains if the whole run became faster. There are
     * no terms if a side has no whole-run time. */
    lf_terms terms;
} lf_ledger;

typedef LF_VECTOR(lf_ledger) lf_ledgers;

/* A callback that overwrites `ledger` with the ledger of any subject. `draw` returns false if it
 * fails to read. */
typedef struct {
    bool (*draw)(const void *context, const lf_ledger_subject *subject, lf_ledger *ledger,
                 lf_error *error);
    const void *context;
    lf_error *error; /* for `draw` */
} lf_ledger_source;

/* Overwrites `ledger` with that of the subject. The profiles are of the catalog's parts, and have
 * LF_COMPARE_NEEDS. `base` is NULL if the subject is a single config. */
void lf_draw_ledger(const lf_catalog *catalog, const lf_ledger_subject *subject,
                    const lf_profile *base, const lf_profile *test, lf_ledger *ledger);
/* Overwrites `mean` with the mean of the ledgers, and gives it the subject of the first. Ledgers of
 * another breakdown than the first, or with no whole-run time, are left out. */
void lf_average_ledgers(const lf_ledger *ledgers, size_t count, lf_ledger *mean);
/* Scales each side of a ledger so that the whole run has these times. */
void lf_scale_ledger(lf_ledger *ledger, double base_s, double time_s);
void lf_ledger_free(lf_ledger *ledger);
void lf_ledgers_free(lf_ledgers *ledgers);
/* The ledger's term with the same kind and part as `like`, which is from another ledger; or
 * NULL. */
const lf_term *lf_find_term(const lf_ledger *ledger, const lf_term *like);

/* Appends to `terms` a term for each of `parts`, with the ledger's waiting. The profiles are of the
 * ledger's configs, but may divide their time into other parts. */
void lf_add_terms(const lf_ledger *ledger, lf_of of, const lf_parts *parts, const lf_profile *base,
                  const lf_profile *test, lf_terms *terms);
/* Each loop of a function may have another longest thread. This scales their waiting down, so that
 * together they have no more than the function. */
void lf_cap_waiting(const lf_terms *loops, const lf_term *function);
/* Marks in `is_leading`, by term, the `most` terms that differ most in either direction. */
void lf_find_leading_terms(const lf_terms *terms, size_t most, bool *is_leading);
/* Orders terms as those of the ledger are. */
void lf_sort_terms(const lf_ledger *ledger, lf_term *terms, size_t count);
/* The difference of the whole run over the longer of its two times, from 0 to 1. It is 0 for the
 * ledger of a single config. */
double lf_weight_of_ledger(const lf_ledger *ledger);
/* `delta_s` as a percentage of the whole run's difference; NaN if that prints as 0.00. */
double lf_share_pct(const lf_ledger *ledger, double delta_s);
lf_cause lf_cause_of(const lf_term *term);
/* The cause of a ledger's change: the largest term that holds over half of it, unless that term
 * only took over time from others. Failing that, a category of functions that holds over half.
 * Failing that too, the cause has no name. */
lf_cause lf_mostly_in(const lf_ledger *ledger);

#endif
