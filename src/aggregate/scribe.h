/* Parallel HDF5 cannot write text, so one rank, the scribe, completes the store by itself. Root
 * hands it each table through these calls, and goes on computing while it writes. If root is the
 * only rank, each call writes at once. */
#ifndef LF_AGGREGATE_SCRIBE_H
#define LF_AGGREGATE_SCRIBE_H

#include "store/write/writer.h"

typedef struct lf_scribe lf_scribe;

/* On root. `writer` is used only if root is the scribe, and must then have been resumed. */
lf_scribe *lf_scribe_create(lf_writer *writer);
/* These do what the writer's functions of the same names do, in every column. */
void lf_scribe_begin_table(lf_scribe *scribe, const lf_schema *schema, size_t rows);
void lf_scribe_put(lf_scribe *scribe, const lf_table *rows, size_t first);
void lf_scribe_end_table(lf_scribe *scribe);
void lf_scribe_add_table(lf_scribe *scribe, const lf_table *table);
void lf_scribe_add_keyed(lf_scribe *scribe, const char *group, const lf_keyed *keyed, size_t rows);
void lf_scribe_add_digest(lf_scribe *scribe, const lf_table *digest);
/* Tells the scribe that this was all. */
void lf_scribe_destroy(lf_scribe *scribe);

/* On a scribe that is not root: writes what root hands over, until root has destroyed its end. */
void lf_scribe_serve(lf_writer *writer);

#endif
