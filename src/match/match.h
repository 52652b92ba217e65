/* Joins the places that reports name into source loops that last from build to build. Start here.
 * docs/methods.md gives the outline and the measured accuracy.
 *
 * Terms
 *   site        A place as a report prints it: module, file, lines, function and level.
 *   build       Here: one run, or all the runs of an export that profiled one binary.
 *   outline     The sites that one build lists in the source files of one base name.
 *   leaf        A loop with no loop inside it.
 *   node        The sites of one file that have the same lines, whatever their module. Unless they
 *               are leaves whose lines are all known, they also have the same level and family.
 *   appearance  A source loop as one build has it: the nodes of its assembly versions.
 *   loop        The appearances that were paired, at most one in each build.
 *   edition     The appearances of a loop that no edit has moved apart.
 *   family      A function's name, less what compilers add when they clone or outline it.
 *
 * Invariants
 *   1. Two appearances of one build are never made one loop.
 *   2. The result depends on the set of builds, not on their order or on the number of ranks.
 *   3. Loops whose lines do not agree, even when shifted as far as their neighbours, are paired
 *      only if that is clearly likelier than the alternatives.
 *
 * Order of decisions, for the sites of one app and one base name
 *   1. Tell apart the files of that name in different folders (folders.c).
 *   2. Make nodes (nodes.c), and from them the appearances of each build (appearances.c).
 *   3. Put the builds in an order in which each is much like an earlier one (build_order.c).
 *   4. Go through them (follow.c), and pair each one's appearances with the loops known so far
 *      (align.c). pair_score.c weighs one pair, and chain.c finds the best set that keeps the order
 *      of the lines. Loops that are left over may still be paired by their lines, their source text
 *      (likeness.c) or their neighbours.
 *   5. Number and name the loops of all files (loops.c). */
#ifndef LF_MATCH_MATCH_H
#define LF_MATCH_MATCH_H

#include "base/arena.h"
#include "model/schema.h"

typedef LF_VECTOR(int32_t) lf_numbers;

/* How far, in lines, compilers move the start or the end of one loop. */
enum { LF_LINE_DRIFT = 6 };

/* A heat encodes a site's highest coverage, with a bit for each mark that it reaches, so the OR of
 * several heats is the highest. Sampling may miss a loop below LF_WARM (0.1%), but not one that
 * reaches LF_HOT (1%). */
enum { LF_WARM = 0x07, LF_HOT = 0x1f };

static inline uint8_t lf_heat_of(float coverage_pct)
{
    static const float marks_pct[] = {0.01f, 0.03f, 0.1f, 0.3f, 1, 3, 10, 30};
    unsigned heat = 0;
    for (size_t i = 0; i < LF_COUNT(marks_pct); i++)
        heat |= (unsigned)(coverage_pct >= marks_pct[i]) << i;
    return (uint8_t)heat;
}

static inline bool lf_is_located(const lf_sites *sites, size_t site)
{
    return *sites->file[site] && sites->last_line[site] != 0;
}

/* The sites with a location that one build lists in the files of one base name. */
typedef struct {
    const int32_t *sites; /* increasing */
    int32_t *placements;  /* the result: for each site, the index of its placement */
    size_t count;
} lf_outline;

/* Assigns a site to a loop. A site has several placements if an edit put one loop on the lines of
 * another. */
typedef struct {
    int32_t site;
    int32_t loop;         /* the index of the loop's first placement; -1 without a location */
    int32_t edition;      /* as in /sites */
    int32_t has_namesake; /* another source file of the app has the same base name */
} lf_placement;

typedef LF_VECTOR(lf_placement) lf_placements;

/* What is known of each site besides its place. */
typedef struct {
    const uint8_t *heats;
    const char *const *sources; /* as in /source_texts; NULL for a site that has none */
} lf_site_evidence;

/* Matches the `sites` of one app and base name, which are sorted by their lines. The `outlines` are
 * distinct, may come in any order, and are reordered. The result is in site order. */
lf_placements lf_match_file(const lf_sites *sites, lf_site_evidence evidence, lf_outline *outlines,
                            size_t outline_count);

/* Makes the table of loops, less `run_count`, and sets each site's `loop` and `edition`. `sites`
 * has a row for each of `placements`, whose loops are numbered over all files. `apps` are sorted
 * like the sites, and may include some that have no site. */
void lf_list_loops(lf_sites *sites, const lf_placement *placements, const char *const *apps,
                   size_t app_count, lf_arena *arena, lf_loops *loops);

#endif
