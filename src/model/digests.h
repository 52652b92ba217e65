/* The compound datasets of /digest: each app's most telling rows, with names inline. */
#ifndef LF_MODEL_DIGESTS_H
#define LF_MODEL_DIGESTS_H

#include "model/schema.h"

/* clang-format off */
/* The first three digests exist for each breakdown. For loops, the column `part` is called `loop`
 * and `place` is called `function`. For the other breakdowns, `place` is called `module`. */
#define LF_DIGEST_HOTSPOTS(X, part, place) \
    X(app, TEXT, "", "", "") \
    X(part, TEXT, "", "", "") \
    X(place, TEXT, "", "", "") \
    X(config, TEXT, "", "", "") \
    X(n, INT, "", "", "") \
    X(median_s, DOUBLE, "", "", "") \
    X(coverage_pct, FLOAT, "", "", "")

#define LF_DIGEST_SCALING(X, part, place) \
    X(app, TEXT, "", "", "") \
    X(series, TEXT, "", "", "") \
    X(config, TEXT, "", "", "") \
    X(part, TEXT, "", "", "") \
    X(workers, INT, "", "", "") \
    X(time_s, DOUBLE, "", "", "") \
    X(speedup, DOUBLE, "", "", "") \
    X(efficiency, DOUBLE, "", "", "") \
    X(potential_pct, DOUBLE, "", "", "") \
    X(status, ENUM, "scaling_status", "", "") \
    X(cohort, TEXT, "", "", "", .since = 3)

#define LF_DIGEST_COMPARE(X, part, place) \
    X(app, TEXT, "", "", "") \
    X(base_config, TEXT, "", "", "") \
    X(config, TEXT, "", "", "") \
    X(part, TEXT, "", "", "") \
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

#define LF_DIGEST_EFFECTS(X) \
    X(app, TEXT, "", "", "") \
    X(factor, TEXT, "", "", "") \
    X(level, TEXT, "", "", "") \
    X(base_level, TEXT, "", "", "") \
    X(pairs, INT, "", "", "") \
    X(ratio, DOUBLE, "", "", "") \
    X(min_ratio, DOUBLE, "", "", "") \
    X(max_ratio, DOUBLE, "", "", "") \
    X(faster, INT, "", "", "") \
    X(span, DOUBLE, "", "", "") \
    X(depends_on, TEXT, "", "", "") \
    X(verdict, TEXT, "", "", "")

/* B(name, columns, description in two pieces, between which "loops" or the like goes, ...) */
#define LF_BREAKDOWN_DIGESTS(B, ...) \
    B(hotspots, LF_DIGEST_HOTSPOTS, "Each app's ", \
      " of highest coverage, each in the config where that is highest", __VA_ARGS__) \
    B(scaling, LF_DIGEST_SCALING, "Each app's whole runs at the most workers, then the ", \
      " that lose most there", __VA_ARGS__) \
    B(compare, LF_DIGEST_COMPARE, "Each app's whole runs that changed most, then the ", \
      " that did", __VA_ARGS__)

#define LF_DIGESTS(T) \
    T(digest_configs, LF_DIGEST_CONFIGS, "Each cohort's configs, the fastest first", .since = 2) \
    T(digest_explain, LF_DIGEST_EXPLAIN, \
      "The largest ledger rows of each app's largest change, worst series and a cohort's fastest config", \
      .since = 2) \
    T(digest_effects, LF_DIGEST_EFFECTS, "What each level of each factor does to the whole run", \
      .since = 3)

#define LF_DECLARE_BREAKDOWN_DIGEST(name, COLUMNS, ...) \
    LF_DECLARE_TYPE(digest_##name, COLUMNS(LF_MEMBER, part, place))
LF_BREAKDOWN_DIGESTS(LF_DECLARE_BREAKDOWN_DIGEST, )
LF_DIGESTS(LF_DECLARE_TABLE)
/* clang-format on */

enum { LF_DIGESTS_OF_A_BREAKDOWN = 3 };

/* Every digest, then NULL. Those of the stored breakdowns come first, in the order of lf_of and
 * then of LF_BREAKDOWN_DIGESTS. */
extern const lf_schema *const lf_digest_schemas[];

#endif
