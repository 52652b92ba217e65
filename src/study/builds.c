#include "study/builds.h"

#include "base/intern.h"
#include "base/words.h"
#include "study/commands.h"
#include "study/vocabulary.h"

static bool starts_with_any(lf_span word, const char *starts)
{
    for (lf_span rest = lf_span_of(starts); rest.size;) {
        lf_span start = lf_take_until(&rest, ' ');
        if (word.size >= start.size && lf_same_spans(lf_before(word, start.size), start))
            return true;
    }
    return false;
}

/* These choose files, ask for reports, help the profiler, or are a distribution's defaults. */
static bool leaves_code_alone(lf_span option)
{
    static const char starts[] = "-g -I -L -W -l -M -isystem -module --param --intel --gcc- "
                                 "--driver-mode -std -pipe -fopt-info "
                                 "-qopt-report -Rpass -fsave-opt -fdiagnostics -fcolor -frecord "
                                 "-fdebug -ffile-prefix -fstack- "
                                 "-fcf-protection -fasynchronous-unwind -fno-omit-frame -fPI -fpi "
                                 "-fpre-include -fintrinsic-modules "
                                 "-fheinous -fno-openacc -fno-openmp -fuse-linker -ffat-lto "
                                 "-flinker-output -fltrans -mtune=generic";
    return lf_span_is(option, "-o") || lf_span_is(option, "-c") ||
           lf_span_is(option, "-march=x86-64") || starts_with_any(option, starts);
}

/* GCC records -march=native as a hundred options, which name each extension. */
static bool is_expanded(const char *flags)
{
    enum { MANY = 10 };
    size_t count = 0;
    for (const char *at = flags; (at = strstr(at, "-mno-")); at++)
        count++;
    return count >= MANY;
}

const char *lf_reduce_flags(const char *flags, lf_arena *arena)
{
    bool has_expansion = is_expanded(flags);
    lf_interner seen = {0};
    lf_buffer kept = {0};
    lf_span level = lf_span_of("");
    for (lf_span rest = lf_span_of(flags); rest.size;) {
        lf_span word = lf_take_until(&rest, ' ');
        (void)lf_take_suffix(&word, "'");
        if (lf_span_is(word, "-D"))
            word =
                lf_span_of(LF_JOIN(arena, "-D", lf_arena_span(arena, lf_take_until(&rest, ' '))));
        if (starts_with_any(word, "-O"))
            level = word;
        if (!starts_with_any(word, "-") || starts_with_any(word, "-O") || leaves_code_alone(word) ||
            (has_expansion && starts_with_any(word, "-m") && !starts_with_any(word, "-march=")))
            continue;
        size_t known = seen.keys.count;
        if ((size_t)lf_intern(&seen, word) == known)
            lf_buffer_format(&kept, " %.*s", (int)word.size, word.data);
    }
    const char *text = LF_JOIN(arena, lf_arena_span(arena, level), lf_buffer_text(&kept));
    lf_buffer_free(&kept);
    lf_interner_free(&seen);
    return text + (*text == ' ');
}

void lf_drop_shared_words(const char **texts, size_t count, const char *rest, lf_arena *arena)
{
    lf_interner words = {0};
    LF_VECTOR(size_t) streaks = {0}; /* by word: how many of the texts have it, from the first on */
    LF_RESERVE(streaks, 1);
    size_t stated = 0;
    for (size_t i = 0; i < count; i++) {
        for (lf_span left = lf_span_of(texts[i]); left.size;) {
            size_t number = (size_t)lf_intern(&words, lf_take_until(&left, ' '));
            if (number == streaks.count)
                LF_PUSH(streaks, 0);
            streaks.items[number] += streaks.items[number] == stated;
        }
        stated += *texts[i] != '\0';
    }
    lf_buffer kept = {0};
    for (size_t i = 0; i < count; i++) {
        kept.size = 0;
        for (lf_span left = lf_span_of(texts[i]); left.size;) {
            lf_span word = lf_take_until(&left, ' ');
            if (streaks.items[lf_intern(&words, word)] < stated)
                lf_buffer_format(&kept, "%s%.*s", kept.size ? " " : "", (int)word.size, word.data);
        }
        if (*texts[i])
            texts[i] = kept.size ? lf_arena_text(arena, lf_buffer_text(&kept)) : rest;
    }
    lf_buffer_free(&kept);
    free(streaks.items);
    lf_interner_free(&words);
}

typedef struct {
    int32_t compiler; /* the only one that has it, or -1 */
    size_t builds;
} flag_use;

void lf_drop_flags_of_compilers(const char **flags, const char *const *compilers, size_t count,
                                lf_arena *arena)
{
    lf_interner words = {0}, names = {0};
    size_t *sizes = lf_zalloc(count, sizeof *sizes); /* by compiler */
    LF_VECTOR(flag_use) uses = {0};
    LF_RESERVE(uses, 1);
    for (size_t i = 0; i < count; i++) {
        const int32_t compiler = lf_intern(&names, lf_span_of(compilers[i]));
        sizes[compiler]++;
        for (lf_span left = lf_span_of(flags[i]); left.size;) {
            const size_t number = (size_t)lf_intern(&words, lf_take_until(&left, ' '));
            if (number == uses.count)
                LF_PUSH(uses, (flag_use){compiler, 0});
            uses.items[number].compiler = uses.items[number].compiler == compiler ? compiler : -1;
            uses.items[number].builds++;
        }
    }
    lf_buffer kept = {0};
    for (size_t i = 0; names.keys.count > 1 && i < count; i++) {
        kept.size = 0;
        for (lf_span left = lf_span_of(flags[i]); left.size;) {
            const lf_span word = lf_take_until(&left, ' ');
            const flag_use use = uses.items[lf_intern(&words, word)];
            if (use.compiler < 0 || use.builds < sizes[use.compiler] || starts_with_any(word, "-O"))
                lf_buffer_format(&kept, "%s%.*s", kept.size ? " " : "", (int)word.size, word.data);
        }
        flags[i] = lf_arena_text(arena, lf_buffer_text(&kept));
    }
    lf_buffer_free(&kept);
    free(uses.items);
    free(sizes);
    lf_interner_free(&names);
    lf_interner_free(&words);
}

static const char *short_compiler(const char *stated, lf_arena *arena)
{
    lf_span name = lf_span_of(stated);
    (void)lf_take_prefix(&name, "clang based ");
    for (size_t at = 0; at + 1 < name.size; at++)
        if (name.data[at] == ' ' && strchr("(/'", name.data[at + 1]))
            name.size = at;
    return lf_arena_span(arena, name);
}

static const char *fact_of(lf_pairs facts, const char *key)
{
    const char *value = lf_pairs_get(facts, key);
    return value ? value : "";
}

lf_build lf_build_of(lf_pairs facts, lf_arena *arena)
{
    lf_command command = lf_parse_command(fact_of(facts, "executable"), fact_of(facts, "command"));
    return (lf_build){lf_arena_span(arena, command.executable),
                      short_compiler(fact_of(facts, "compiler"), arena),
                      lf_reduce_flags(fact_of(facts, "compiler_flags"), arena)};
}

static int32_t best_stated_run(const lf_catalog *catalog, int32_t config)
{
    const char *const *compilers = lf_keyed_column(&catalog->facts, "compiler");
    const int32_t *runs = lf_config_runs(catalog, config);
    for (int32_t i = 0; compilers && i < catalog->configs.run_count[config]; i++)
        if (*compilers[runs[i]])
            return runs[i];
    return *runs;
}

lf_build lf_build_of_config(const lf_catalog *catalog, int32_t config, lf_arena *arena)
{
    lf_pair facts[] = {
        {"command", ""}, {"compiler", ""}, {"compiler_flags", ""}, {"executable", ""}};
    int32_t run = best_stated_run(catalog, config);
    for (size_t i = 0; i < LF_COUNT(facts); i++) {
        const char *const *column = lf_keyed_column(&catalog->facts, facts[i].key);
        facts[i].value = column ? column[run] : "";
    }
    return lf_build_of((lf_pairs){facts, LF_COUNT(facts)}, arena);
}

/* Several makers build on clang and say so, which is why it comes last. */
static const struct {
    const char *mark;         /* in what the report states */
    const char *name, *words; /* the usual one, and all that people use */
} makers[] = {{"GNU", "gcc", "gcc g++ gfortran gnu"},
              {"Intel", "intel", "intel icx icpx ifx icc icpc ifort oneapi"},
              {"AMD ", "aocc", "aocc"},
              {"AOCC", "aocc", "aocc"},
              {"Arm ", "acfl", "acfl armclang armflang"},
              {"NVIDIA", "nvhpc", "nvhpc nvc nvc++ nvfortran pgi"},
              {"Cray", "cce", "cce cray"},
              {"IBM", "xl", "xlc xlf"},
              {"clang", "clang", "clang clang++ flang llvm"},
              {"flang", "flang", "flang clang llvm"}};

const char *lf_usual_compiler_name(const char *stated)
{
    for (size_t i = 0; i < LF_COUNT(makers); i++)
        if (strstr(stated, makers[i].mark))
            return makers[i].name;
    return "";
}

bool lf_compiler_agrees(lf_span word, const char *stated)
{
    bool is_compiler = false;
    for (size_t i = 0; i < LF_COUNT(makers); i++) {
        if (!lf_is_among(makers[i].words, word))
            continue;
        if (strstr(stated, makers[i].mark))
            return true;
        is_compiler = true;
    }
    return !is_compiler || !*lf_usual_compiler_name(stated);
}

/* A name may mention several compilers or levels, as gcc_vs_icx does. It is wrong only if none of
 * them agrees with the report. */
static const char *misnomer_in(const char *name, bool may_be_machine, const lf_build *build,
                               lf_arena *arena)
{
    lf_span level = {build->flags, strcspn(build->flags, " ")}, wrong[2] = {0};
    bool has_level = lf_take_prefix(&level, "-O"), is_right[2] = {0};
    lf_tokens tokens = lf_tokenize(name, arena);
    for (const lf_token *it = tokens.items; it < tokens.items + tokens.count; it++) {
        lf_span rest = it->text;
        bool is_level = it->kind == LF_TOKEN_FLAGS && lf_take_prefix(&rest, "O") && has_level;
        bool is_compiler =
            it->kind == LF_TOKEN_COMPILER && !(may_be_machine && lf_is_among("intel cray", rest));
        if (!is_level && !is_compiler)
            continue;
        if (is_level ? lf_is_word(rest, lf_arena_span(arena, level))
                     : lf_compiler_agrees(rest, build->compiler))
            is_right[is_level] = true;
        else
            wrong[is_level] = it->text;
    }
    for (int i = 0; i < 2; i++)
        if (wrong[i].size && !is_right[i])
            return LF_JOIN(arena, "is called ", lf_arena_span(arena, wrong[i]),
                           ", but its report states ",
                           i ? LF_JOIN(arena, "-O", lf_arena_span(arena, level)) : build->compiler);
    return NULL;
}

/* Describes a `processes` or `threads` label that contradicts the report, or returns NULL. Labels
 * whose product is the number of workers are accepted, as they only divide it in another way. */
static const char *miscount(const lf_catalog *catalog, int32_t config, lf_arena *arena)
{
    static const char *const keys[] = {"processes", "threads"};
    int32_t run = *lf_config_runs(catalog, config), workers = catalog->configs.workers[config];
    const int32_t stated[] = {catalog->runs.stated_processes[run],
                              catalog->runs.stated_threads[run]};
    const int32_t given[] = {lf_config_count_label(catalog, config, keys[0]),
                             lf_config_count_label(catalog, config, keys[1])};
    for (size_t k = 0;
         (int64_t)LF_MAX(given[0], 1) * LF_MAX(given[1], 1) != workers && k < LF_COUNT(keys); k++)
        if (stated[k] > 0 && given[k] > 0 && given[k] != stated[k])
            return lf_arena_format(arena, "has the label %s=%d, but its report states %d", keys[k],
                                   given[k], stated[k]);
    return NULL;
}

const char *lf_find_misnomer(const lf_catalog *catalog, int32_t config, lf_arena *arena)
{
    if (!lf_keyed_column(&catalog->facts, "compiler"))
        return miscount(catalog, config, arena);
    lf_arena scratch = {0};
    const lf_build build = lf_build_of_config(catalog, config, &scratch);
    const char *found = misnomer_in(build.executable, false, &build, &scratch);
    const lf_keyed *labels = &catalog->labels;
    int32_t run = best_stated_run(catalog, config);
    for (size_t k = 0; !found && k < labels->count; k++)
        found = misnomer_in(labels->values[k][run], !lf_same(labels->keys[k], "compiler"), &build,
                            &scratch);
    int32_t export = catalog->runs.export[run];
    lf_span name = catalog->exports.kind[export] == LF_COMPARE
                       ? lf_last_component(lf_span_of(catalog->runs.name[run]))
                       : lf_export_name(catalog->exports.path[export]);
    if (!found)
        found = misnomer_in(lf_arena_span(&scratch, name), true, &build, &scratch);
    found = found ? lf_arena_text(arena, found) : miscount(catalog, config, arena);
    lf_arena_free(&scratch);
    return found;
}
