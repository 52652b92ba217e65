#include "query/answer/sources.h"

static void warn_once(const lf_answer *answer, const char *text)
{
    for (size_t i = 0; i < answer->result->warnings.count; i++)
        if (lf_same(answer->result->warnings.items[i], text))
            return;
    lf_result_warn(answer->result, "%s", text);
}

void lf_tell_source(const lf_answer *answer, lf_source source)
{
    lf_of of = answer->catalog->of;
    if (source == LF_FROM_TABLE || (of == LF_OF_FILE && source == LF_FROM_LOOPS))
        return;
    const char *noun = lf_part_noun(answer), *plural = lf_part_plural(answer), *text;
    if (source == LF_FROM_LOOPS)
        text = lf_arena_format(answer->arena,
                               "where a run has no table of %s, they are added up from the listed "
                               "loops, and lack their time outside those",
                               plural);
    else if (source == LF_FROM_INNERMOST)
        text =
            lf_arena_format(answer->arena,
                            "a compare page lists only innermost loops: their sum may be a small "
                            "part of a %s's time. Aggregate the whole report, or each run's own",
                            noun);
    else
        text = lf_arena_format(
            answer->arena, "where a run has no table of %s%s, there is only <application>", plural,
            of == LF_OF_CATEGORY ? "" : " and lists only innermost loops");
    warn_once(answer, text);
}

void lf_tell_sources(const lf_answer *answer, lf_source source, const int32_t *configs,
                     size_t count)
{
    lf_tell_source(answer, source);
    for (size_t i = 0; source == LF_FROM_TABLE && i < count; i++)
        if (lf_source_of(answer->query, configs[i]) != LF_FROM_TABLE) {
            warn_once(answer,
                      lf_arena_format(answer->arena,
                                      "some points have no table of %s, and so only <application>",
                                      lf_part_plural(answer)));
            return;
        }
}

void lf_note_unlisted_repeats(const lf_answer *answer, const lf_profile *profile)
{
    if (lf_is_partly_listed(profile))
        lf_section_note(
            answer->result,
            "Only %d of the %d runs of %s list%s %s, so their times may not fit the whole run's.",
            profile->runs_with_parts, profile->run_count, answer->config_names[profile->config],
            profile->runs_with_parts == 1 ? "s" : "", lf_part_plural(answer));
}
