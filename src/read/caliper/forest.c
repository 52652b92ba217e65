#include "read/caliper/forest.h"

/* Every file has these nodes without writing them. Their ids are also their indices. */
enum { NAME = 8, TYPE = 9, PROPERTIES = 10, BUILT_IN = 12 };

bool lf_is_attribute(const lf_context_forest *forest, int32_t node)
{
    return forest->nodes.items[node].attribute == NAME;
}

static void add_built_in_nodes(lf_context_forest *forest)
{
    for (int32_t id = 0; id < BUILT_IN; id++) {
        (void)lf_intern(&forest->ids, LF_TUPLE(id));
        LF_PUSH(forest->nodes,
                (lf_context_node){.value = lf_span_of(""),
                                  .attribute = id >= NAME && id <= PROPERTIES ? NAME : TYPE,
                                  .parent = -1});
    }
}

static bool read_id(lf_records *records, const char *key, lf_span value, int32_t *id)
{
    if (!value.data)
        return lf_records_fail(records, "the node has no \"%s\"", key);
    *id = lf_value_count(value);
    return *id >= 0 || lf_records_fail(records, "%s=%.*s is out of range: an id is 0 to %d", key,
                                       LF_QUOTED(value), INT32_MAX);
}

/* The new node has ids for its attribute and parent, until link_nodes makes them indices. */
static bool add_node(lf_records *records, lf_context_forest *forest)
{
    lf_split_record(records);
    lf_context_node node = {.value = records->data.data ? records->data : lf_span_of(""),
                            .parent = -1,
                            .line = records->line};
    int32_t id = -1;
    if (!read_id(records, "id", records->id, &id) ||
        !read_id(records, "attr", records->attr, &node.attribute) ||
        (records->parent.data && !read_id(records, "parent", records->parent, &node.parent)))
        return false;
    if (id < BUILT_IN) /* the first versions of Caliper wrote these too */
        return true;
    const size_t index = (size_t)lf_intern(&forest->ids, LF_TUPLE(id));
    if (index == forest->nodes.count) {
        LF_PUSH(forest->nodes, node);
        return index < LF_MAX_NODES ||
               lf_records_fail(records, "the file has more than %d nodes", LF_MAX_NODES);
    }
    /* A program that flushes several times writes the same nodes again. */
    const lf_context_node *first = &forest->nodes.items[index];
    return (first->attribute == node.attribute && first->parent == node.parent &&
            lf_same_spans(first->value, node.value)) ||
           lf_records_fail(records, "line %d has another node with id=%d; a file must hold one run",
                           first->line, id);
}

/* Replaces an id by the index of its node. */
static bool find_node(lf_records *records, const lf_context_forest *forest, const char *key,
                      int32_t *node)
{
    const int32_t id = *node;
    *node = lf_intern_find(&forest->ids, LF_TUPLE(id));
    return *node >= 0 ||
           lf_records_fail(records, "%s=%d is out of range: no node has that id", key, id);
}

/* It may be called before the attribute is linked, as NAME is both an id and an index. */
static bool find_attribute(lf_records *records, const lf_context_forest *forest, int32_t *node)
{
    const int32_t id = *node;
    return find_node(records, forest, "attr", node) &&
           (lf_is_attribute(forest, *node) ||
            lf_records_fail(records, "attr=%d is a node that defines no attribute", id));
}

static bool link_nodes(lf_records *records, lf_context_forest *forest)
{
    for (size_t i = BUILT_IN; i < forest->nodes.count; i++) {
        lf_context_node *node = &forest->nodes.items[i];
        records->line = node->line;
        if (!find_attribute(records, forest, &node->attribute) ||
            (node->parent >= 0 && !find_node(records, forest, "parent", &node->parent)))
            return false;
    }
    return true;
}

static void inherit_properties(lf_context_forest *forest, int32_t index)
{
    static const lf_context_node root = {.unit = -1, .alias = -1};
    lf_context_node *node = &forest->nodes.items[index];
    const lf_context_node *parent = node->parent < 0 ? &root : &forest->nodes.items[node->parent];
    const lf_span name = forest->nodes.items[node->attribute].value;
    node->properties =
        node->attribute == PROPERTIES ? LF_MAX(lf_value_count(node->value), 0) : parent->properties;
    node->unit =
        lf_span_is(name, "attribute.unit") || lf_span_is(name, "time.unit") ? index : parent->unit;
    node->alias = lf_span_is(name, "attribute.alias") ? index : parent->alias;
}

/* Climbs from each node to one that is already in order, and then adds those that it passed. */
static bool order_nodes(lf_records *records, lf_context_forest *forest)
{
    enum { UNSEEN, PASSED, ORDERED };
    const size_t count = forest->nodes.count;
    char *states = lf_zalloc(count, sizeof *states);
    int32_t *passed = lf_alloc(count, sizeof *passed);
    for (size_t start = 0; start < count && !records->failed; start++) {
        size_t depth = 0;
        int32_t node = (int32_t)start;
        for (; node >= 0 && states[node] == UNSEEN; node = forest->nodes.items[node].parent) {
            states[node] = PASSED;
            passed[depth++] = node;
        }
        if (node >= 0 && states[node] == PASSED) {
            records->line = forest->nodes.items[node].line;
            (void)lf_records_fail(records,
                                  "the node is its own ancestor: its parents form a cycle");
        }
        while (depth--) {
            states[passed[depth]] = ORDERED;
            inherit_properties(forest, passed[depth]);
            LF_PUSH(forest->order, passed[depth]);
        }
    }
    free(passed);
    free(states);
    return !records->failed;
}

bool lf_read_forest(lf_records records, lf_context_forest *forest)
{
    add_built_in_nodes(forest);
    bool has_globals = false;
    while (lf_next_record(&records)) {
        if (records.kind == LF_RECORD_NODE && !add_node(&records, forest))
            return false;
        has_globals |= records.kind == LF_RECORD_GLOBALS;
    }
    if (records.failed)
        return false;
    /* Caliper writes the metadata last. Nothing else shows that whole lines are lost. */
    if (!has_globals) {
        records.line = LF_MAX(records.line, 1);
        return lf_records_fail(&records, "the file is cut off: it ends before its metadata, "
                                         "\"" LF_RECORD_START "globals\"");
    }
    return link_nodes(&records, forest) && order_nodes(&records, forest);
}

void lf_context_forest_free(lf_context_forest *forest)
{
    free(forest->nodes.items);
    free(forest->order.items);
    lf_interner_free(&forest->ids);
}

bool lf_take_reference(lf_records *records, const lf_context_forest *forest, int32_t *node)
{
    lf_span value;
    return !records->failed && lf_take_value(&records->ref, &value) &&
           read_id(records, "ref", value, node) && find_node(records, forest, "ref", node);
}

bool lf_take_entry(lf_records *records, const lf_context_forest *forest, lf_entry *entry)
{
    if (records->failed)
        return false;
    lf_span id;
    const bool has_attribute = lf_take_value(&records->attr, &id);
    if (has_attribute != lf_take_value(&records->data, &entry->value))
        return lf_records_fail(records, "the lists \"attr\" and \"data\" differ in length");
    return has_attribute && read_id(records, "attr", id, &entry->attribute) &&
           find_attribute(records, forest, &entry->attribute);
}
