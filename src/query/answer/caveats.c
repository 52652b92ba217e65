#include "query/answer/caveats.h"

#include "base/intern.h"
#include "query/answer/differences.h"
#include "study/builds.h"

enum { LONG_VALUE = 100 };

/* The field after `differs` keeps the text of a row's note. */
void lf_answer_add_differs(lf_answer *answer)
{
    answer->differs_field = lf_answer_add_field(answer, (lf_field){.name = "differs"});
    LF_PUSH(answer->result->fields, (lf_field){.report_name = "caveat"});
}

const char *lf_caveat_text(const lf_answer *answer, const lf_caveat *caveat)
{
    const char *text = "";
    for (int c = 0; c < LF_CONDITIONS; c++) {
        if (!(caveat->differs & 1U << c))
            continue;
        const char *name = lf_condition_names[c];
        const char *part = c == LF_WORKERS ? lf_arena_format(answer->arena, "%s: %d -> %d", name,
                                                             caveat->base_workers, caveat->workers)
                                           : lf_difference(answer->arena, name, caveat->before[c],
                                                           caveat->after[c], LONG_VALUE);
        text = lf_arena_format(answer->arena, "%s%s%s", text, *text ? "; " : "", part);
    }
    return text;
}

const char *lf_caveat_aside(const lf_answer *answer, const lf_caveat *caveat)
{
    return caveat->differs ? lf_arena_format(answer->arena, " (not like for like; %s)",
                                             lf_caveat_text(answer, caveat))
                           : "";
}

void lf_put_caveat(const lf_answer *answer, lf_cell *row, const lf_caveat *caveat)
{
    const char *names = lf_name_conditions(answer->arena, caveat->differs);
    if (answer->result->view.for_people && caveat->differs & 1U << LF_WORKERS)
        names = lf_arena_format(answer->arena, "%s: %d -> %d", names, caveat->base_workers,
                                caveat->workers);
    row[answer->differs_field].text = names;
    row[answer->differs_field + 1].text = lf_caveat_text(answer, caveat);
}

/* The configs of the latest section's rows that have this note. */
static lf_texts configs_with(const lf_answer *answer, const char *text)
{
    const lf_section *section = lf_section_latest(answer->result);
    lf_texts configs = {0};
    for (size_t i = 0; i < section->count; i++) {
        const lf_cell *row = lf_result_row(answer->result, section->first + i);
        if (lf_same(row[answer->differs_field + 1].text, text))
            LF_PUSH(configs, row[LF_FIELD_CONFIG].text);
    }
    lf_keep_distinct(&configs);
    return configs;
}

void lf_note_caveats(const lf_answer *answer, const char *against)
{
    enum { NOTES = 5, NAMES = 3 };
    const lf_section *section = lf_section_latest(answer->result);
    lf_interner texts = {0};
    for (size_t i = 0; i < section->count; i++) {
        const char *text =
            lf_result_row(answer->result, section->first + i)[answer->differs_field + 1].text;
        if (*text)
            lf_intern_text(&texts, text);
    }
    size_t shown = LF_MIN(texts.keys.count, (size_t)NOTES);
    for (size_t i = 0; i < shown; i++) {
        lf_texts configs = configs_with(answer, texts.keys.items[i].data);
        lf_section_note(answer->result, "%s: from %s to %s, %s.",
                        lf_starts_with(texts.keys.items[i].data, "workers") ? "Other workers"
                                                                            : "Not like for like",
                        against, lf_list(answer->arena, configs.items, configs.count, NAMES),
                        texts.keys.items[i].data);
        free(configs.items);
    }
    if (shown < texts.keys.count)
        lf_section_note(answer->result, "And %s like that.",
                        lf_counted(answer->arena, texts.keys.count - shown, "more difference"));
    lf_interner_free(&texts);
}

void lf_note_unchecked(const lf_answer *answer, lf_conditions unchecked)
{
    bool lacks_both = unchecked == (1U << LF_COMMAND | 1U << LF_CPU);
    if (unchecked)
        lf_result_note(
            answer->result,
            "Not checked, as some reports do not state it: that the runs had the same %s.",
            lacks_both                 ? "command and CPU"
            : unchecked & 1U << LF_CPU ? "CPU"
                                       : "command");
}

void lf_note_unlike(const lf_answer *answer, lf_conditions differs)
{
    if (lf_is_unlike(differs))
        lf_result_note(answer->result,
                       "Runs that did other work or had another machine are 'unlike', and are not "
                       "judged. If the difference is meant, add --across %s.",
                       lf_name_conditions(answer->arena, differs & ~(1U << LF_WORKERS)));
}

void lf_warn_about_config(const lf_answer *answer, int32_t config)
{
    const lf_configs *configs = &answer->catalog->configs;
    const char *misnomer = lf_find_misnomer(answer->catalog, config, answer->arena);
    if (misnomer)
        lf_result_warn_of(answer->result, misnomer, answer->config_keys[config], "%s: %s %s",
                          configs->app[config], answer->config_names[config], misnomer);
    const lf_caveat caveat = lf_find_unlike_repeats(answer->catalog, config);
    if (caveat.differs)
        lf_result_warn_of(answer->result, "unlike repeats", answer->config_keys[config],
                          "%s: the repeats of %s are not like for like; %s", configs->app[config],
                          answer->config_names[config], lf_caveat_text(answer, &caveat));
}

bool lf_parse_required(const lf_answer *answer, const char *list, lf_keys *keys)
{
    const lf_catalog *stored = answer->query->stored;
    lf_texts words = list ? lf_split_commas(answer->arena, list) : (lf_texts){0};
    const char *known = "";
    for (size_t i = 0; i < words.count; i++) {
        bool is_fact = lf_same(words.items[i], "command") || lf_same(words.items[i], "dataset") ||
                       lf_same(words.items[i], "cpu");
        if (is_fact && !lf_catalog_column(stored, words.items[i]))
            lf_result_warn(answer->result, "--require-same: no run records its %s", words.items[i]);
        else
            known = lf_arena_format(answer->arena, "%s,%s", known, words.items[i]);
    }
    free(words.items);
    *keys = (lf_keys){0};
    return !*known || lf_parse_keys(stored, known + 1, answer->arena, keys, answer->error);
}

bool lf_require_same(lf_answer *answer, const lf_keys *keys, int32_t base_config, int32_t config)
{
    const lf_configs *configs = &answer->catalog->configs;
    for (size_t i = 0; i < keys->count; i++) {
        const char *before, *after;
        /* Compare the configs' median workers first, so that a stray helper thread in one repeat
         * does not count as a difference. */
        if (lf_same(keys->keys[i], "workers") &&
            configs->workers[base_config] == configs->workers[config])
            continue;
        if (lf_values_differ(answer->catalog, keys->columns[i], base_config, config, &before,
                             &after))
            return LF_UNANSWERED(
                answer, "%s: --require-same refuses to judge %s against %s; %s",
                configs->app[config], answer->config_names[config],
                answer->config_names[base_config],
                lf_difference(answer->arena, keys->keys[i], before, after, LONG_VALUE));
    }
    return true;
}

void lf_note_if_maybe_weak(const lf_answer *answer, const lf_group *series)
{
    const double least_growth = 3, most_speedup = 1.2;
    const double base_s =
        lf_profile_of(answer->catalog, series->configs[series->base]).whole[series->clock].median;
    bool has_many_more = false, gains = false;
    for (size_t i = 0; i < series->count; i++) {
        const double time_s =
            lf_profile_of(answer->catalog, series->configs[i]).whole[series->clock].median;
        has_many_more |=
            time_s > 0 && series->workers[i] >= least_growth * series->workers[series->base];
        gains |= base_s > most_speedup * time_s;
    }
    if (!series->weak && base_s > 0 && has_many_more && !gains)
        lf_section_note(answer->result,
                        "More workers hardly shorten the time, if at all. If the "
                        "problem grew with them, this is weak scaling: add --weak.");
}
