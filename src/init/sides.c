#include "init/sides.h"

#include "model/catalog.h"

/* The exports of one side in one cohort. */
typedef struct {
    const lf_labelled *first;
    bool varies;
} side;

static bool is_choice(const char *key)
{
    return !lf_is_layout_key(key) && !lf_same(key, "repeat") && !lf_same(key, "app") &&
           !lf_same(key, "size");
}

static bool has_label(lf_pairs labels, const lf_pair *label)
{
    const char *value = lf_pairs_get(labels, label->key);
    return value && lf_same(value, label->value);
}

static bool has_choices_of(lf_pairs labels, lf_pairs other)
{
    for (const lf_pair *it = other.items; it < other.items + other.count; it++)
        if (is_choice(it->key) && !has_label(labels, it))
            return false;
    return true;
}

void lf_pair_sides(const lf_survey *survey, lf_labelled *labelled, lf_arena *arena)
{
    size_t count = survey->exports.count;
    const lf_surveyed *exports = survey->exports.items;
    side(*cohorts)[2] = lf_zalloc(count, sizeof *cohorts);
    lf_pairs *others = lf_alloc(count, sizeof *others);
    bool *is_paired = lf_alloc(count, sizeof *is_paired);
    lf_interner numbers = {0};
    for (size_t i = 0; i < count; i++) {
        side *own = &cohorts[lf_intern(&numbers, LF_TUPLE(exports[i].work, exports[i].machine))]
                            [exports[i].side];
        own->first = own->first ? own->first : &labelled[i];
        const lf_pairs a = own->first->labelling.all, b = labelled[i].labelling.all;
        own->varies |= !has_choices_of(a, b) || !has_choices_of(b, a);
    }
    for (size_t i = 0; i < count; i++) {
        const side *both =
            cohorts[lf_intern(&numbers, LF_TUPLE(exports[i].work, exports[i].machine))];
        is_paired[i] = both[0].first && both[1].first && !both[0].varies && !both[1].varies;
        others[i] = is_paired[i] ? both[!exports[i].side].first->labelling.all : (lf_pairs){0};
    }
    for (size_t i = 0; i < count; i++) {
        const lf_pairs labels = labelled[i].labelling.all;
        for (const lf_pair *it = labels.items; is_paired[i] && it < labels.items + labels.count;
             it++)
            if (is_choice(it->key) && !has_label(others[i], it))
                lf_set_label(&labelled[i], it->key, NULL, arena);
        lf_set_label(&labelled[i], "side", exports[i].side ? "after" : "before", arena);
    }
    lf_interner_free(&numbers);
    free(is_paired);
    free(others);
    free(cohorts);
}
