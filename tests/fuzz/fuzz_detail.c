/* The detail of a hot spot: binary call chains, and source, advice and chains as text or on a page.
 * Every input is given to each of the parsers. */
#include "check.h"

#include "read/oneview/detail/chains.h"
#include "read/oneview/detail/source.h"

static void check_rows(lf_detail_list *list, lf_detail_kind kind)
{
    for (size_t i = 0; i < list->count; i++) {
        for (int text = lf_detail_text_count(kind); text--;)
            REQUIRE(is_text(list->items[i].texts[text]));
        REQUIRE(kind != LF_CHAINS ||
                (*list->items[i].caller && is_figure(list->items[i].share_pct)));
    }
    list->count = 0;
}

/* A form feed ends the dictionary, which only the old format needs. */
static void read_binary(lf_span bytes, lf_detail_row spot, const lf_chain_target *target)
{
    const lf_span dictionary =
        lf_chains_have_names(bytes) ? lf_span_of("") : lf_take_until(&bytes, '\f');
    lf_chain_file file = {0};
    lf_error cause;
    if (lf_open_chains(&file, bytes, dictionary, &cause))
        for (size_t record = 0; record < file.records.count; record++)
            lf_chains_in_record(&file, record, spot, target);
    lf_chain_file_free(&file);
    check_rows(target->list, LF_CHAINS);
}

static void read_text(lf_span text, lf_detail_row spot, const lf_chain_target *target)
{
    static lf_rows rows;
    lf_error error;
    REQUIRE(is_text(lf_source_in_file(text, target->arena)));
    lf_rows_open(&rows, text, LF_HTML, "input", &error);
    REQUIRE(is_text(lf_source_on_page(&rows, target->arena)));
    lf_rows_rewind(&rows);
    lf_chains_on_page(&rows, spot, target);
    check_rows(target->list, LF_CHAINS);
    lf_rows_rewind(&rows);
    REQUIRE(lf_advice_in_file(&rows, spot, target->arena, target->list) || !target->list->count);
    lf_advice_on_page(text, spot, target->arena, target->list);
    check_rows(target->list, LF_ADVICE);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const lf_span bytes = {(const char *)data, size};
    lf_arena arena = {0};
    lf_interner own_modules = {0};
    lf_detail_list list = {0};
    lf_buffer padded = {0};
    const lf_chain_target target = {&own_modules, &list, &arena};
    lf_detail_row spot = {0};
    spot.module = spot.function = lf_intern_text(&own_modules, "app");
    read_binary(bytes, spot, &target);
    lf_buffer_add(&padded, data, size);
    lf_pad(&padded);
    if (lf_is_utf8(bytes) && !memchr(data, 0, size))
        read_text(lf_buffer_span(&padded), spot, &target);
    lf_buffer_free(&padded);
    free(list.items);
    lf_interner_free(&own_modules);
    lf_arena_free(&arena);
    return 0;
}
