/* What an update does with each input. Start here: the rest of this folder serves one table.
 *
 * Terms
 *   execution  One time that a program was profiled. Its files may since have been copied, moved,
 *              pruned, edited or stored, and still be of that execution.
 *   input      An export that a job meets, on disk or in a store.
 *   held       The export that an input is compared with: one that the store has, or else an
 *              earlier input of the same job.
 *   relation   How the input's content relates to the held one's. See relation.h.
 *   origin     Where the input was found, as seen from the held one.
 *
 * Invariants
 *   1. A stored value is dropped only by LF_REFRESH or LF_REPLACE, for a later state of the same
 *      place, or because a duplicate has it too. A pruned or unfinished input removes nothing.
 *   2. One execution counts once. It is stored once for each set of labels, and all but one of
 *      those are marked as copies.
 *   3. Exports whose agreement could be chance are not taken for one execution, unless their place
 *      or their bytes confirm it.
 *
 * Order of decisions
 *   1. The plan lets the later export of a merged store replace
 *      its earlier one (aggregate/successors.c).
 *   2. Each rank compares a file with what is stored or was removed under its path
 *      (aggregate/classify.c, removals.c).
 *   3. Root supersedes the repeats that a re-run has left behind (aggregate/counting.c).
 *   4. Root compares all exports with each other, to find duplicates and copies (duplicates.c). */
#ifndef LF_UPDATE_ACTIONS_H
#define LF_UPDATE_ACTIONS_H

#include "update/relation.h"

/* The input's labels, against those of the held export. */
typedef enum {
    LF_SAME_LABELS,
    LF_FEWER_LABELS, /* it adds none to those of the held one, whose file is gone */
    LF_OTHER_LABELS,
    LF_LABEL_CASES
} lf_label_case;

typedef enum {
    LF_SAME_PLACE,    /* the held one was read there, perhaps before its job and store moved */
    LF_MOVED_PLACE,   /* it seems that its folder has moved with the store, but may be another */
    LF_OTHER_JOB,     /* the same relative path, beside another job file */
    LF_LATER_VERSION, /* a merged store has it in place of the held one */
    LF_WITHIN,        /* in the held one's folder, or in the archive that it was unpacked from */
    LF_SIDE_BY_SIDE,  /* both are new, or one store has both */
    LF_ELSEWHERE,
    LF_REMOVED_HERE, /* the held one was removed, and had this path */
    LF_REMOVED_ELSEWHERE,
    LF_ORIGINS
} lf_origin;

typedef enum {
    LF_ADD,       /* both are stored, and both count */
    LF_REUSE,     /* the held one stands, as nothing has changed */
    LF_KEEP,      /* the held one stands, as the input is gone or lacks some of it */
    LF_REFRESH,   /* the input is stored in place of an earlier state of its execution */
    LF_REPLACE,   /* the input is stored in place of another execution */
    LF_SUPERSEDE, /* both are stored, but the held one no longer counts */
    LF_REJECT,    /* the input is not stored, and that is recorded as a fault */
    LF_DUPLICATE, /* the held one stands for both, and the input is only listed */
    LF_TAKE_OVER, /* the input stands for both, and the held one is only listed */
    LF_COPY,      /* both are stored, and count as one */
    LF_SKIP,      /* the input stays out */
    LF_IGNORE,    /* the input is no report */
    LF_ACTIONS
} lf_action;

/* Looks up the action in the table of actions.c. */
lf_action lf_choose_action(lf_origin origin, lf_label_case labels, lf_likeness likeness);

/* The name of an action, as --dry-run prints it. */
const char *lf_action_name(lf_action action);

#endif
