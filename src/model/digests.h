/* The compound datasets of /digest: each app's most telling rows, with names inline. */
#ifndef LF_MODEL_DIGESTS_H
#define LF_MODEL_DIGESTS_H

#include "model/schema.h"

/* clang-format off */
#define LF_DIGEST_HOTSPOTS(X) \
    X(app, TEXT, "", "", "") \
    X(loop, TEXT, "", "", "") \
    X(function, TEXT, "", "", "") \
    X(config, TEXT, "", "", "") \
    X(n, INT, "", "", "") \
    X(median_s, DOUBLE, "", "", "") \
    X(coverage_pct, FLOAT, "", "", "")

#define LF_DIGEST_SCALING(X) \
    X(app, TEXT, "", "", "") \
    X(series, TEXT, "", "", "") \
    X(config, TEXT, "", "", "") \
    X(loop, TEXT, "", "", "") \
    X(workers, INT, "", "", "") \
    X(time_s, DOUBLE, "", "", "") \
    X(speedup, DOUBLE, "", "", "") \
    X(efficiency, DOUBLE, "", "", "") \
    X(potential_pct, DOUBLE, "", "", "") \
    X(status, ENUM, "scaling_status", "", "") \
    X(cohort, TEXT, "", "", "", .since = 3)

#define LF_DIGEST_COMPARE(X) \
    X(app, TEXT, "", "", "") \
    X(base_config, TEXT, "", "", "") \
    X(config, TEXT, "", "", "") \
    X(loop, TEXT, "", "", "") \
    X(base_time_s, DOUBLE, "", "", "") \
    X(time_s, DOUBLE, "", "", "") \
    X(speedup, DOUBLE, "", "", "") \
    X(p_adjusted, DOUBLE, "", "", "") \
    X(verdict, ENUM, "verdict", "", "") \
    X(cohort, TEXT, "", "", "", .since = 3)

#define LF_DIGEST_CONFIGS(X) \
    X(app, TEXT, "", "", "") \
    X(config, TEXT, "", "", "") \
    X(workers, INT, "", "", "") \
    X(n, INT, "", "", "") \
    X(clock, TEXT, "", "", "") \
    X(time_s, DOUBLE, "", "", "") \
    X(spread_pct, DOUBLE, "", "", "") \
    X(cohort, TEXT, "", "", "", .since = 3)

#define LF_DIGEST_EXPLAIN(X) \
    X(app, TEXT, "", "", "") \
    X(question, TEXT, "", "", "") \
    X(base_config, TEXT, "", "", "") \
    X(config, TEXT, "", "", "") \
    X(kind, ENUM, "term_kind", "", "") \
    X(name, TEXT, "", "", "") \
    X(module, TEXT, "", "", "") \
    X(category, TEXT, "", "", "") \
    X(base_s, DOUBLE, "", "", "") \
    X(time_s, DOUBLE, "", "", "") \
    X(delta_s, DOUBLE, "", "", "") \
    X(share_pct, DOUBLE, "", "", "") \
    X(cohort, TEXT, "", "", "", .since = 3)

#define LF_DIGESTS(T) \
    T(digest_hotspots, LF_DIGEST_HOTSPOTS, \
      "Each app's loops of highest coverage, each in the config where that is highest") \
    T(digest_scaling, LF_DIGEST_SCALING, \
      "Each app's whole runs at the most workers, then the loops that lose most there") \
    T(digest_compare, LF_DIGEST_COMPARE, \
      "Each app's whole runs that changed most, then the loops that did") \
    T(digest_configs, LF_DIGEST_CONFIGS, "Each cohort's configs, the fastest first", .since = 2) \
    T(digest_explain, LF_DIGEST_EXPLAIN, \
      "The largest ledger rows of each app's largest change, worst series and a cohort's fastest config", \
      .since = 2)

LF_DIGESTS(LF_DECLARE_TABLE)
/* clang-format on */

/* All of them, then NULL. */
extern const lf_schema *const lf_digest_schemas[];

#endif
