#include "input/names.h"

#include "base/memory.h"
#include "base/words.h"

lf_span lf_without_gz(const char *name)
{
    lf_span plain = lf_span_of(name);
    (void)lf_take_suffix(&plain, ".gz");
    return plain;
}

bool lf_has_any_suffix(const char *name, const char *const *suffixes, size_t count)
{
    lf_span plain = lf_without_gz(name);
    for (size_t i = 0; i < count; i++)
        if (lf_has_suffix(plain, suffixes[i]))
            return true;
    return false;
}

/* LProf's tables of single threads, lprof_loops_HOST_PID_TID.csv, repeat the run's figures. */
static bool is_table_of_thread(const char *name)
{
    lf_span rest = lf_without_gz(name);
    if (!lf_take_prefix(&rest, "lprof_loops_") || !lf_take_suffix(&rest, ".csv"))
        return false;
    for (int numbers = 0; numbers < 2; numbers++) {
        size_t size = rest.size;
        while (rest.size && lf_is_digit(rest.data[rest.size - 1]))
            rest.size--;
        if (rest.size == size || !lf_take_suffix(&rest, "_"))
            return false;
    }
    return true;
}

bool lf_search_skips(const char *name)
{
    return lf_same(name, "__MACOSX") || lf_starts_with(name, "._") || is_table_of_thread(name);
}

bool lf_may_be_stray_report(const char *path)
{
    static const char *const suffixes[] = {".txt", ".tsv", ".md", ".cali", "/loops_index.html"};
    return lf_has_any_suffix(path, suffixes, LF_COUNT(suffixes));
}

bool lf_has_report_name(const char *name)
{
    static const char *const suffixes[] = {".txt", ".tsv", ".md", ".csv", ".html", ".htm", ".cali"};
    return lf_has_any_suffix(name, suffixes, LF_COUNT(suffixes));
}
