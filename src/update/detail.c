#include "update/detail.h"

#include "base/intern.h"
#include "model/settings.h"

/* The run of `export` that has the name of `run`, which is most likely at `index`; or NULL. */
static const lf_run *same_run(const lf_export *export, const lf_run *run, size_t index)
{
    for (size_t i = 0; i < export->run_count; i++) {
        const lf_run *it = &export->runs[(index + i) % export->run_count];
        if (lf_same(it->name, run->name))
            return it;
    }
    return NULL;
}

static lf_span subject_of(const lf_detail_row *row, lf_buffer *key)
{
    key->size = 0;
    LF_PACK(key, row->asm_id);
    lf_pack_text(key, row->module);
    lf_pack_text(key, row->asm_id == LF_NO_LOOP ? row->function : "");
    return lf_buffer_span(key);
}

/* Counts the rows of `rows` whose loop, function or file has none in `known`, and copies them to
 * `copies` unless that is NULL. */
static size_t find_own_rows(lf_detail_rows rows, lf_detail_rows known, lf_detail_row *copies)
{
    lf_interner subjects = {0};
    lf_buffer key = {0};
    size_t count = 0;
    for (size_t i = 0; rows.count && i < known.count; i++)
        (void)lf_intern(&subjects, subject_of(&known.items[i], &key));
    for (size_t i = 0; i < rows.count; i++) {
        if (lf_intern_find(&subjects, subject_of(&rows.items[i], &key)) >= 0)
            continue;
        if (copies)
            copies[count] = rows.items[i];
        count++;
    }
    lf_buffer_free(&key);
    lf_interner_free(&subjects);
    return count;
}

static bool is_own_setting(lf_pair fact, const lf_run *other)
{
    return lf_is_of_environment(fact.key) && !lf_pairs_get(other->facts, fact.key);
}

bool lf_adds_detail(const lf_export *held, const lf_export *input)
{
    for (size_t r = 0; r < input->run_count; r++) {
        const lf_run *run = &input->runs[r], *before = same_run(held, run, r);
        for (size_t i = 0; before && i < run->facts.count; i++)
            if (is_own_setting(run->facts.items[i], before))
                return true;
        for (lf_detail_kind kind = 0; before && kind < LF_DETAIL_KINDS; kind++)
            if (find_own_rows(run->detail[kind], before->detail[kind], NULL))
                return true;
    }
    return false;
}

static void keep_rows(lf_detail_rows held, lf_detail_rows *input, lf_arena *arena)
{
    if (!find_own_rows(held, *input, NULL))
        return;
    lf_detail_row *all = lf_arena_alloc(arena, input->count + held.count, sizeof *all);
    for (size_t i = 0; i < input->count; i++)
        all[i] = input->items[i];
    *input = (lf_detail_rows){all, input->count + find_own_rows(held, *input, all + input->count)};
}

void lf_keep_detail(const lf_export *held, lf_export *input, lf_arena *arena)
{
    for (size_t r = 0; r < input->run_count; r++) {
        lf_run *run = &input->runs[r];
        const lf_run *before = same_run(held, run, r);
        for (size_t i = 0; before && i < before->facts.count; i++)
            if (is_own_setting(before->facts.items[i], run))
                lf_pairs_set(&run->facts, arena, before->facts.items[i].key,
                             before->facts.items[i].value);
        for (lf_detail_kind kind = 0; kind < LF_DETAIL_KINDS; kind++) {
            const lf_run *holder = kind == LF_CHAINS ? before : r ? NULL : held->runs;
            if (holder)
                keep_rows(holder->detail[kind], &run->detail[kind], arena);
        }
    }
}

bool lf_drop_detail(lf_export *export)
{
    bool had_any = false;
    for (lf_run *run = export->runs; run < export->runs + export->run_count; run++) {
        for (lf_detail_kind kind = 0; kind < LF_DETAIL_KINDS; kind++) {
            had_any |= run->detail[kind].count > 0;
            run->detail[kind].count = 0;
        }
    }
    return had_any;
}
