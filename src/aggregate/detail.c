#include "aggregate/detail.h"

/* Marks the texts that the kept runs use in one table, and returns how many rows those have. */
static int64_t mark_texts(lf_spool *spool, const lf_numbering *numbering, bool *is_used)
{
    lf_buffer room = {0};
    int64_t count = 0;
    for (size_t run = 0; run < lf_spool_blocks(spool); run++) {
        if (numbering->own_runs[run] < 0 || !lf_spool_rows(spool, run))
            continue;
        const lf_table rows = lf_spool_view(spool, run, LF_ALL_COLUMNS, &room);
        count += (int64_t)rows.rows;
        for (int c = 0; c < rows.schema->column_count; c++) {
            const int32_t *texts = rows.column[c];
            for (size_t row = lf_is_shared_text(&rows.schema->columns[c]) ? rows.rows : 0; row--;)
                is_used[texts[row]] = true;
        }
    }
    lf_buffer_free(&room);
    return count;
}

static void number_texts(const lf_interner *texts, const bool *is_used, lf_numbered_detail *detail)
{
    LF_VECTOR(lf_span) used = {0};
    for (size_t text = 0; text < texts->keys.count; text++)
        if (is_used[text])
            LF_PUSH(used, texts->keys.items[text]);
    int32_t *numbers = lf_alloc(used.count, sizeof *numbers);
    lf_team_number_texts(used.items, used.count, numbers, &detail->packed);
    detail->own_texts = lf_alloc(texts->keys.count, sizeof(int32_t));
    for (size_t text = 0, next = 0; text < texts->keys.count; text++)
        detail->own_texts[text] = is_used[text] ? numbers[next++] : -1;
    for (lf_span rest = lf_buffer_span(&detail->packed); lf_is_root() && rest.size;) {
        const size_t row = lf_table_add_row(&detail->texts.table);
        detail->texts.text[row] = lf_unpack_text(&rest);
    }
    free(numbers);
    free(used.items);
}

void lf_number_detail(const lf_rank_runs *rank_runs, const lf_numbering *numbering,
                      lf_numbered_detail *detail)
{
    const lf_spooled_detail *spooled = &rank_runs->detail;
    detail->texts = LF_EMPTY(shared_texts);
    if (!lf_team_max((int64_t)spooled->texts.keys.count))
        return;
    bool *is_used = lf_zalloc(spooled->texts.keys.count, sizeof *is_used);
    for (lf_detail_kind kind = 0; kind < LF_DETAIL_KINDS; kind++)
        detail->shares[kind] =
            lf_team_share_of(mark_texts(spooled->rows[kind], numbering, is_used));
    number_texts(&spooled->texts, is_used, detail);
    free(is_used);
}

void lf_numbered_detail_free(lf_numbered_detail *detail)
{
    free(detail->own_texts);
    if (detail->texts.capacity)
        lf_table_free(&detail->texts.table);
    lf_buffer_free(&detail->packed);
}
