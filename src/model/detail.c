#include "model/detail.h"

#include "base/words.h"

const lf_schema *const lf_detail_schemas[] = {[LF_SOURCE] = &lf_source_texts_schema,
                                              [LF_ADVICE] = &lf_cqa_advice_schema,
                                              [LF_CHAINS] = &lf_call_chains_schema,
                                              [LF_FLAGS] = &lf_file_flags_schema};

int lf_detail_text_count(lf_detail_kind kind)
{
    int count = 0;
    for (int c = 1; c < lf_detail_schemas[kind]->column_count; c++)
        count += lf_detail_schemas[kind]->columns[c].type == LF_ROW;
    return count;
}

lf_table lf_detail_as_table(lf_detail_kind kind, lf_detail_rows rows,
                            int32_t (*number)(void *context, const char *text), void *context,
                            lf_arena *arena)
{
    lf_table table = {.schema = lf_detail_schemas[kind], .rows = rows.count};
    for (int c = 1, text = 0; rows.count && c < table.schema->column_count; c++) {
        const lf_type type = table.schema->columns[c].type;
        void *cells = table.column[c] = lf_arena_alloc(arena, rows.count, lf_type_size(type));
        for (size_t i = 0; i < rows.count; i++) {
            const lf_detail_row *it = &rows.items[i];
            if (type == LF_FLOAT)
                ((float *)cells)[i] = it->share_pct;
            else if (type == LF_INT)
                ((int32_t *)cells)[i] = it->asm_id;
            else if (i && it->texts[text] == it[-1].texts[text])
                ((int32_t *)cells)[i] = ((int32_t *)cells)[i - 1];
            else
                ((int32_t *)cells)[i] = number(context, it->texts[text]);
        }
        text += type == LF_ROW;
    }
    return table;
}

lf_detail_rows lf_detail_of_table(const lf_table *table, const char *const *texts, lf_arena *arena)
{
    const lf_detail_rows rows = {lf_arena_alloc(arena, table->rows, sizeof(lf_detail_row)),
                                 table->rows};
    for (size_t i = 0; i < rows.count; i++)
        rows.items[i].asm_id = LF_NO_LOOP;
    for (int c = 1, text = 0; c < table->schema->column_count; c++) {
        const lf_type type = table->schema->columns[c].type;
        const void *cells = table->column[c];
        for (size_t i = 0; i < rows.count; i++) {
            if (type == LF_FLOAT)
                rows.items[i].share_pct = ((const float *)cells)[i];
            else if (type == LF_INT)
                rows.items[i].asm_id = ((const int32_t *)cells)[i];
            else
                rows.items[i].texts[text] = texts[((const int32_t *)cells)[i]];
        }
        text += type == LF_ROW;
    }
    return rows;
}

bool lf_take_source_line(lf_span *source, lf_source_line *line)
{
    while (source->size) {
        lf_span whole = lf_take_until(source, '\n');
        line->text = whole;
        line->number = lf_take_count(&line->text);
        if (line->number >= 0 && lf_take_prefix(&line->text, ": "))
            return true;
        (void)lf_take_suffix(&whole, ":");
        line->file = whole;
    }
    return false;
}
