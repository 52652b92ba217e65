#include "aggregate/renumbering.h"

static int by_usual_row(const void *a, const void *b)
{
    return LF_ORDER(((const lf_exception *)a)->usual, ((const lf_exception *)b)->usual);
}

void lf_renumber_run(const lf_renumbering *renumbering, size_t run, const int32_t *spooled,
                     size_t count, int32_t *rows)
{
    for (size_t i = 0; i < count; i++)
        rows[i] = renumbering->usual[spooled[i]];
    lf_exceptions own = renumbering->of_run ? renumbering->of_run[run] : (lf_exceptions){0};
    for (size_t i = 0; own.count && i < count; i++) {
        const lf_exception *found =
            bsearch(&(lf_exception){.usual = rows[i]}, renumbering->exceptions.items + own.first,
                    own.count, sizeof *found, by_usual_row);
        if (found)
            rows[i] = found->actual;
    }
}

void lf_renumbering_free(lf_renumbering *renumbering)
{
    free(renumbering->usual);
    free(renumbering->of_run);
    free(renumbering->exceptions.items);
}
