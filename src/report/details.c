#include "report/details.h"

#include "query/answer/detail.h"

#include <math.h>

enum { CONFIG, PART, ADVICE, CALLERS, SOURCE, FIELD_COUNT };

typedef struct {
    int32_t part;
    float coverage_pct;
} hot_part;

static int hottest_first(const void *left, const void *right)
{
    const hot_part *a = left, *b = right;
    int order = LF_ORDER(b->coverage_pct, a->coverage_pct);
    return order ? order : LF_ORDER(a->part, b->part);
}

static const char *a_line_for_each(const lf_answer *answer, lf_callers callers)
{
    enum { MOST = 12 };
    const char *text = "";
    for (size_t i = 0; i < LF_MIN(callers.count, (size_t)MOST); i++)
        text = LF_JOIN(answer->arena, text, i ? "\n" : "",
                       lf_callers_text(answer, (lf_callers){callers.items + i, 1}, 1));
    return callers.count > MOST
               ? lf_arena_format(answer->arena, "%s\nand %zu more", text, callers.count - MOST)
               : text;
}

static void add_config(const lf_answer *answer, const lf_details_request *request, int32_t config)
{
    const lf_catalog *catalog = answer->catalog;
    const lf_config_detail *all = lf_fetch_detail(answer->detail, config);
    LF_VECTOR(hot_part) parts = {0};
    for (const lf_spot_detail *it = all->spots; it && it < all->spots + all->count; it++) {
        const int32_t part = catalog->of == LF_OF_LOOP ? it->loop : it->function;
        if (part >= 0 && lf_intern_find(request->kept, lf_span_of(catalog->parts.name[part])) >= 0)
            LF_PUSH(parts, (hot_part){part, fmaxf(it->coverage_pct, 0)});
    }
    LF_SORT(parts, hottest_first);
    lf_interner added = {0};
    for (size_t i = 0; i < parts.count && added.keys.count < request->most; i++) {
        const int32_t part = parts.items[i].part;
        const size_t known = added.keys.count;
        if ((size_t)lf_intern(&added, LF_TUPLE(part)) < known)
            continue;
        if (!known)
            lf_section_begin(answer->result, (const int[]){LF_NO_FIELD}, "%s", "");
        const lf_part_detail detail = lf_detail_in(answer, config, catalog->of, part);
        lf_cell *row = lf_section_add_row(answer->result);
        row[CONFIG].text = catalog->configs.name[config];
        row[PART].text = catalog->parts.name[part];
        row[ADVICE].text = lf_advice_text(answer, detail.advice);
        row[CALLERS].text = a_line_for_each(answer, detail.callers);
        row[SOURCE].text = request->with_source ? detail.source : "";
    }
    lf_interner_free(&added);
    free(parts.items);
}

bool lf_list_details(const lf_query *query, const lf_details_request *request, lf_result *result,
                     lf_error *error)
{
    static const lf_field fields[FIELD_COUNT] = {[CONFIG] = {.name = "config"},
                                                 [PART] = {.name = "part"},
                                                 [ADVICE] = {.name = "advice"},
                                                 [CALLERS] = {.name = "callers"},
                                                 [SOURCE] = {.name = "source"}};
    const lf_answer answer = lf_answer_start(query, result, error);
    lf_result_add_fields(result, fields, FIELD_COUNT);
    for (size_t i = 0; i < query->apps->config_count; i++)
        add_config(&answer, request, query->apps->configs[i]);
    return lf_answer_finish(&answer, true) == LF_ANSWERED;
}
