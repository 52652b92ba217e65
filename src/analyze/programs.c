#include "analyze/programs.h"

#include "analyze/names.h"
#include "base/intern.h"

static void number_families(lf_families *families)
{
    const lf_loops *loops = families->loops;
    lf_interner names = {0};
    lf_arena scratch = {0};
    families->of_loop = lf_alloc(loops->rows, sizeof *families->of_loop);
    for (size_t loop = 0; loop < loops->rows; loop++) {
        lf_arena_reset(&scratch);
        /* Compare pages give no function, and every program has a main. */
        const char *family = lf_function_family(&scratch, loops->function[loop]);
        bool tells = *family && !lf_same(family, "main");
        families->of_loop[loop] = lf_intern(&names, lf_span_of(tells ? family : loops->file[loop]));
    }
    families->count = names.keys.count;
    lf_arena_free(&scratch);
    lf_interner_free(&names);
}

/* The share of the time in `test`'s loops that is in loops or functions which `base` has too. */
static double shared_time(const lf_families *families, const lf_stats *base, const lf_stats *test)
{
    bool *in_base = lf_zalloc(families->count, sizeof *in_base);
    const int8_t *kinds = families->loops->kind;
    size_t base_loops = 0;
    for (size_t row = 0; row < base->rows; row++)
        if (kinds[base->part[row]] == LF_LOOP) {
            in_base[families->of_loop[base->part[row]]] = true;
            base_loops++;
        }
    double shared = 0, all = 0;
    for (size_t row = 0; row < test->rows; row++)
        if (kinds[test->part[row]] == LF_LOOP) {
            all += test->median_s[row];
            shared += in_base[families->of_loop[test->part[row]]] ? test->median_s[row] : 0;
        }
    free(in_base);
    return all > 0 && base_loops ? shared / all : 1;
}

bool lf_are_different_programs(lf_families *families, const lf_stats *base, const lf_stats *test)
{
    const double almost_none = 0.05;
    if (!families->of_loop)
        number_families(families);
    return shared_time(families, base, test) < almost_none;
}
