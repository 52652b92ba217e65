/* Decides which labels of a stored export an update may change. Adding a label or changing `app` is
 * always allowed. Dropping a label, or erasing what tells runs apart, needs --force. */
#ifndef LF_UPDATE_RELABEL_H
#define LF_UPDATE_RELABEL_H

#include "base/intern.h"
#include "job/labels.h"

/* The labels in use. Set `command_line` and `force`, and zero the rest, to start. */
typedef struct {
    lf_pairs command_line; /* --label */
    bool force;
    lf_interner keys, values, pairs;
    LF_VECTOR(size_t) value_counts, export_counts; /* by key */
    size_t export_count;
} lf_label_guard;

/* Records an export's labels. Call it for each stored export, and for each new one. */
void lf_label_guard_note(lf_label_guard *guard, const lf_labelling *labelling);
void lf_label_guard_free(lf_label_guard *guard);

typedef struct {
    const char *key, *before;
    const char *after; /* NULL if it is dropped */
    bool is_refused;
} lf_label_change;

typedef LF_VECTOR(lf_label_change) lf_label_changes;

/* Returns the labels that a stored export gets when the job offers it others. Each label that is
 * overwritten or dropped is appended to `changes`, as is each such change that is refused. */
lf_labelling lf_relabel(const lf_label_guard *guard, const lf_labelling *stored,
                        const lf_labelling *offered, lf_arena *arena, lf_label_changes *changes);
/* A sentence for the user. */
const char *lf_describe_label_change(const lf_label_change *change, lf_arena *arena);

/* Whether `offered` says nothing that `stored` does not. Both are texts, as a store keeps them. */
bool lf_adds_no_label(const char *offered, const char *stored, lf_arena *arena);

#endif
