#include "read/oneview/experiment/flags.h"

#include "base/buffer.h"
#include "base/intern.h"
#include "base/words.h"

static lf_span take_word(lf_span *text)
{
    *text = lf_trim(*text);
    size_t size = 0;
    while (size < text->size && !lf_is_space(text->data[size]))
        size++;
    lf_span word = lf_before(*text, size);
    *text = lf_trim(lf_from(*text, size));
    return word;
}

/* Adds the flags that are the subject of a sentence. `subject` has one wanted flag on each line. */
static void add_subject(lf_interner *flags, lf_span subject)
{
    while (subject.size)
        (void)lf_intern(flags, lf_take_until(&subject, '\n'));
}

/* "-O2, -O3 or -Ofast is missing", "-g and -x are missing", "-march=x86-64 is used but ...". */
static void find_flags(lf_span text, lf_interner *flags)
{
    lf_buffer subject = {0};
    const char *joint = "/";
    while (text.size) {
        lf_span word = take_word(&text);
        if (word.size > 1 && word.data[0] == '-') {
            (void)lf_take_suffix(&word, ",");
            lf_buffer_add_text(&subject, subject.size ? joint : "");
            lf_buffer_add(&subject, word.data, word.size);
            joint = "/";
            /* A sentence may end with a flag that it recommends, and the next start with one. */
            if (lf_has_suffix(word, "."))
                subject.size = 0;
        } else if (lf_is_word(word, "and")) {
            joint = "\n";
        } else if (!lf_is_word(word, "or")) {
            bool is_verb = subject.size && (lf_is_word(word, "is") || lf_is_word(word, "are"));
            if (is_verb && lf_has_prefix(text, "missing"))
                add_subject(flags, lf_buffer_span(&subject));
            else if (is_verb && lf_has_prefix(text, "used but") &&
                     lf_has_prefix(lf_buffer_span(&subject), "-march="))
                add_subject(flags, lf_span_of("-march=(target)"));
            subject.size = 0;
        }
    }
    lf_buffer_free(&subject);
}

static int flag_order(const void *left, const void *right)
{
    return strcmp(((const lf_span *)left)->data, ((const lf_span *)right)->data);
}

lf_span lf_missing_flags(lf_span issues, lf_arena *arena)
{
    lf_interner flags = {0};
    while (issues.size)
        find_flags(lf_take_until(&issues, '\n'), &flags);
    LF_SORT(flags.keys, flag_order);
    lf_buffer list = {0};
    for (size_t i = 0; i < flags.keys.count; i++)
        lf_buffer_format(&list, "%s%s", i ? ", " : "", flags.keys.items[i].data);
    lf_span kept = lf_span_of(lf_arena_text(arena, lf_buffer_text(&list)));
    lf_buffer_free(&list);
    lf_interner_free(&flags);
    return kept;
}
