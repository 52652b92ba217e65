/* The nodes of a .cali file. Each gives a value to an attribute, and adds it to those of its
 * parent. An attribute is itself a node, whose value is its name and whose ancestors are its
 * properties. */
#ifndef LF_READ_CALIPER_FOREST_H
#define LF_READ_CALIPER_FOREST_H

#include "base/intern.h"
#include "read/caliper/records.h"

enum { LF_MAX_NODES = 4 * 1024 * 1024 };
enum { LF_ATTRIBUTE_HIDDEN = 128, LF_ATTRIBUTE_NESTED = 256 };

/* A node refers to others by their index in the forest, or -1, and never by the file's ids. */
typedef struct {
    lf_span value; /* still escaped */
    int32_t attribute, parent;
    int32_t line;
    /* These matter if it is an attribute. `unit` and `alias` are the nodes that give them. */
    int32_t properties, unit, alias;
} lf_context_node;

/* Initialise with {0}. */
typedef struct {
    LF_VECTOR(lf_context_node) nodes;
    LF_VECTOR(int32_t) order; /* all the nodes, each after its parent */
    lf_interner ids;          /* by node */
} lf_context_forest;

/* Reads the nodes of a whole file, which may come in any order, and checks how they are linked. */
bool lf_read_forest(lf_records records, lf_context_forest *forest);
void lf_context_forest_free(lf_context_forest *forest);

bool lf_is_attribute(const lf_context_forest *forest, int32_t node);

/* An attribute and its value, which a row or the metadata have. */
typedef struct {
    int32_t attribute;
    lf_span value;
} lf_entry;

/* These take the next node that the current record refers to, and the next entry that it has
 * itself. False if there is none left, or after a failure. */
bool lf_take_reference(lf_records *records, const lf_context_forest *forest, int32_t *node);
bool lf_take_entry(lf_records *records, const lf_context_forest *forest, lf_entry *entry);

#endif
