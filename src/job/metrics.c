#include "job/metrics.h"

#include "base/words.h"
#include "job/labels.h"

#include <regex.h>

const char *lf_metric_name_problem(const char *name)
{
    static const char *const taken[] = {"app",
                                        "architecture",
                                        "cohort",
                                        "command",
                                        "compiler",
                                        "compiler_flags",
                                        "config",
                                        "cpu",
                                        "dataset",
                                        "date",
                                        "executable",
                                        "experiment",
                                        "export",
                                        "flags",
                                        "host",
                                        "machine",
                                        "maqao_version",
                                        "microarchitecture",
                                        "missing_flags",
                                        "mpi_command",
                                        "os",
                                        "processes",
                                        "repeat",
                                        "requested_processes",
                                        "requested_threads",
                                        "size",
                                        "threads",
                                        "workload"};
    bool is_taken =
        lf_schema_find(&lf_metrics_schema, name) >= 0 || lf_schema_find(&lf_runs_schema, name) >= 0;
    for (size_t i = 0; i < LF_COUNT(taken); i++)
        is_taken |= lf_same(name, taken[i]);
    return is_taken ? "runs already have a figure or a fact of that name"
                    : lf_label_problem(name, "1");
}

const char *lf_metric_pattern_problem(const char *pattern, lf_arena *arena)
{
    regex_t compiled;
    char message[256];
    const int status = regcomp(&compiled, pattern, REG_EXTENDED);
    if (status) {
        (void)regerror(status, &compiled, message, sizeof message);
        return lf_arena_text(arena, message);
    }
    const size_t groups = compiled.re_nsub;
    regfree(&compiled);
    return groups ? NULL : "it needs parentheses around the number";
}

static int by_name(const void *a, const void *b)
{
    return strcmp(((const lf_job_metric *)a)->name, ((const lf_job_metric *)b)->name);
}

void lf_finish_metrics(lf_job_metrics *metrics, lf_arena *arena)
{
    lf_sort(metrics->items, metrics->count, sizeof *metrics->items, by_name);
    for (lf_job_metric *it = metrics->items; it < metrics->items + metrics->count; it++) {
        lf_hash128_format(lf_hash128_of(lf_span_of(LF_JOIN(arena, it->name, "=", it->pattern))),
                          it->hash);
        metrics->hashes =
            metrics->hashes ? LF_JOIN(arena, metrics->hashes, " ", it->hash) : it->hash;
    }
}

const lf_job_metric *lf_find_job_metric(const lf_job_metrics *metrics, const char *name)
{
    for (size_t i = 0; i < metrics->count; i++)
        if (lf_same(metrics->items[i].name, name))
            return &metrics->items[i];
    return NULL;
}

struct lf_extractor {
    const lf_job_metrics *metrics;
    regex_t *patterns;
    lf_buffer line;
    lf_arena arena;
};

lf_extractor *lf_extractor_create(const lf_job_metrics *metrics)
{
    lf_extractor *it = lf_zalloc(1, sizeof *it);
    it->metrics = metrics;
    it->patterns = lf_alloc(metrics->count, sizeof *it->patterns);
    for (size_t i = 0; i < metrics->count; i++)
        if (regcomp(&it->patterns[i], metrics->items[i].pattern, REG_EXTENDED))
            lf_fatal("out of memory while compiling a pattern");
    return it;
}

void lf_extractor_destroy(lf_extractor *extractor)
{
    for (size_t i = 0; i < extractor->metrics->count; i++)
        regfree(&extractor->patterns[i]);
    free(extractor->patterns);
    lf_buffer_free(&extractor->line);
    lf_arena_free(&extractor->arena);
    free(extractor);
}

/* The number that a text starts with, or NULL. It must take the first `least` bytes, and may go on
 * to `most`. Fortran writes 1.5D+03 for 1.5e3. */
static const char *read_number(lf_arena *arena, const char *start, size_t least, size_t most)
{
    const size_t longest = 64;
    for (size_t size = LF_MIN(most, least + longest); size >= least && size; size--) {
        char *text = lf_arena_span(arena, lf_trim((lf_span){start, size})),
             *exponent = strpbrk(text, "dD");
        if (exponent)
            *exponent = 'e';
        double number;
        if (lf_to_number(text, &number))
            return lf_arena_format(arena, "%.15g", number);
    }
    return NULL;
}

/* If the line matches, sets *number to that in the first parentheses, or to NULL if they hold none.
 * A pattern that ends with them, as ([0-9.]+) does, often stops within a number. An exponent is
 * then taken too, and the 1 of 1,234 is refused. */
static void find_number(lf_extractor *it, const regex_t *pattern, const char **number)
{
    const char *line = lf_buffer_text(&it->line);
    regmatch_t found[2];
    if (regexec(pattern, line, LF_COUNT(found), found, 0) || found[1].rm_so < 0)
        return;
    const char *start = line + found[1].rm_so, *end = line + found[1].rm_eo;
    const size_t size = (size_t)(end - start);
    const bool is_open = found[1].rm_eo == found[0].rm_eo;
    const bool is_cut = is_open && *end == ',' && lf_is_digit(end[1]) && !memchr(start, '.', size);
    *number = is_cut ? NULL
                     : read_number(&it->arena, start, size,
                                   size + (is_open ? strspn(end, "0123456789.eEdD+-") : 0));
}

/* Copies a line without the codes by which terminals colour it. */
static void keep_plain_text(lf_span line, lf_buffer *plain)
{
    const char escape = '\033';
    plain->size = 0;
    while (line.size) {
        const lf_span text = lf_take_until(&line, escape);
        lf_buffer_add(plain, text.data, text.size);
        size_t code = 0;
        while (code < line.size && !lf_is_letter(line.data[code++]))
            continue;
        line = lf_from(line, code);
    }
    plain->size -= plain->size && plain->data[plain->size - 1] == '\r';
}

void lf_extract_metrics(lf_extractor *extractor, lf_run *run, bool is_first)
{
    const lf_job_metrics *metrics = extractor->metrics;
    if (is_first)
        lf_arena_reset(&extractor->arena);
    const char **values = lf_arena_alloc(&extractor->arena, metrics->count, sizeof *values);
    for (lf_span rest = run->output; metrics->count && rest.size;) {
        keep_plain_text(lf_take_until(&rest, '\n'), &extractor->line);
        for (size_t i = 0; i < metrics->count; i++)
            find_number(extractor, &extractor->patterns[i], &values[i]);
    }
    for (size_t i = 0; i < metrics->count; i++)
        if (values[i])
            lf_pairs_set(&run->facts, &extractor->arena, metrics->items[i].name, values[i]);
}
