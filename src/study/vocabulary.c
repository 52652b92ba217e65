#include "study/vocabulary.h"

#include "base/words.h"

#include <strings.h>

/* Every list has a space between its words. */
static const struct {
    const char *key, *words;
} kinds[LF_TOKEN_KINDS] = {
    [LF_TOKEN_COMPILER] = {"compiler", "gcc g++ gfortran gnu icc icpc icx icpx ifort ifx intel "
                                       "oneapi clang clang++ flang llvm aocc acfl armclang "
                                       "armflang nvc nvc++ nvfortran nvhpc pgi cce cray xlc xlf"},
    [LF_TOKEN_FLAGS] = {"flags", "O0 O1 O2 O3 Os Og Oz Ofast 0fast native march mtune xhost lto "
                                 "flto ipo pgo funroll ffast fastmath ftree novec"},
    [LF_TOKEN_SIZE] = {"size", "L1 L2 L3 RAM DRAM tiny small medium big large huge"},
    [LF_TOKEN_MACHINE] = {"machine", "x86 x86_64 arm arm64 aarch64 haswell broadwell skylake skl "
                                     "skx cascadelake icelake icl spr gnr knl zen zen2 zen3 zen4 "
                                     "zen5 rome milan genoa turin a64fx grace graviton graviton2 "
                                     "graviton3 graviton4"},
    [LF_TOKEN_MEMORY] = {"memory", "DDR HBM MCDRAM"},
    [LF_TOKEN_MPI] = {"mpi", "openmpi ompi mpich impi intelmpi mvapich"},
    [LF_TOKEN_PRECISION] = {"precision", "float double fp16 fp32 fp64"},
    [LF_TOKEN_COMMIT] = {"commit", ""},
    [LF_TOKEN_DAY] = {"date", ""},
    [LF_TOKEN_MOMENT] = {"date", ""}};

static const struct {
    const char *key, *words;
} announcers[] = {{"threads", "t th thr nt thread threads nthreads omp"},
                  {"processes", "p np mpi proc procs nprocs process processes rank ranks tasks"},
                  {"workers", "cores core cpus workers"},
                  {"nodes", "node nodes"},
                  {"repeat", "r rep repeat repetition run trial try sample"},
                  {"size", "n size sizes dim grid class"},
                  {"workload", "case cases input inputs dataset datasets workload workloads"},
                  {"variant", "v ver version variant opt optim optimisation optimization step"},
                  {"date", "day night"}};

/* `word` as the list spells it; empty if it is not there. */
static lf_span listed(const char *list, lf_span word)
{
    const char first = lf_lower(*(word.size ? word.data : " "));
    const char either_case[] = {first, (char)(lf_is_letter(first) ? first - 'a' + 'A' : first),
                                '\0'};
    for (const char *at = list; word.size && (at = strpbrk(at, either_case)); at++)
        if ((at == list || at[-1] == ' ') && strncasecmp(at, word.data, word.size) == 0 &&
            (!at[word.size] || at[word.size] == ' '))
            return (lf_span){at, word.size};
    return (lf_span){list, 0};
}

bool lf_is_among(const char *list, lf_span word)
{
    return listed(list, word).size;
}

/* Whether a word may end at `at`. Letters end before a digit or a capital, as in gcc12 and gccO3,
 * and digits end before a letter. */
static bool is_boundary(lf_span text, size_t at)
{
    if (at == text.size)
        return true;
    char last = text.data[at - 1], next = text.data[at];
    if (lf_is_digit(last))
        return !lf_is_digit(next);
    return !lf_is_letter(next) || (last == lf_lower(last) && next != lf_lower(next));
}

size_t lf_known_word(lf_span text, lf_token_kind *kind)
{
    enum { LONGEST = 12 };
    for (size_t size = LF_MIN(text.size, (size_t)LONGEST); size > 1; size--)
        for (int k = LF_TOKEN_COMPILER; k < LF_TOKEN_KINDS && is_boundary(text, size); k++)
            if (listed(kinds[k].words, lf_before(text, size)).size) {
                *kind = (lf_token_kind)k;
                return size;
            }
    return 0;
}

const char *lf_key_of_kind(lf_token_kind kind)
{
    return kinds[kind].key;
}

const char *lf_key_announced_by(lf_span word)
{
    for (size_t i = 0; i < LF_COUNT(announcers); i++)
        if (listed(announcers[i].words, word).size)
            return announcers[i].key;
    return NULL;
}

const char *lf_key_of_word(lf_span word)
{
    if (lf_is_among("mpi omp openmp hybrid cuda hip openacc sycl tbb pthread pthreads", word))
        return "model";
    if (lf_is_among("f77 f90 f95 fortran cpp cxx", word))
        return "language";
    return lf_is_among("strong weak forte faible", word) ? "study" : NULL;
}

bool lf_may_be_level(lf_span text)
{
    return text.size >= 2 && text.data[0] == '0' && text.data[1] >= '0' && text.data[1] <= '3' &&
           (text.size == 2 || lf_is_letter(text.data[2]));
}

const char *lf_usual_spelling(lf_span text, lf_token_kind kind, lf_arena *arena)
{
    char *spelling = lf_arena_span(arena, text);
    if (kind != LF_TOKEN_FLAGS && kind != LF_TOKEN_COMPILER)
        return spelling;
    size_t size = 0;
    while (lf_is_letter(spelling[size]) || lf_is_digit(spelling[size]))
        size++;
    lf_span first = {spelling, size};
    if (kind == LF_TOKEN_FLAGS && (lf_may_be_level(first) || lf_is_word(first, "0fast")))
        spelling[0] = 'O';
    lf_span usual = listed(kinds[kind].words, first);
    memcpy(spelling, usual.data, usual.size);
    return spelling;
}

lf_span lf_take_letters(lf_span *text)
{
    while (text->size && !lf_is_letter(*text->data))
        *text = lf_from(*text, 1);
    lf_span word = lf_before(*text, 0);
    while (word.size < text->size && lf_is_letter(text->data[word.size]))
        word.size++;
    *text = lf_from(*text, word.size);
    return word;
}

bool lf_says_serial(lf_span text)
{
    return listed("seq serial sequential sequentiel", text).size;
}

bool lf_says_weak(const char *path)
{
    for (lf_span rest = lf_span_of(path), word; (word = lf_take_letters(&rest)).size;)
        if (lf_has_prefix(word, "weak") || lf_is_word(word, "faible"))
            return true;
    return false;
}

bool lf_is_generic_executable(const char *name)
{
    return !*name || lf_is_interpreter(name) ||
           listed("exec a.out main prog program app run test bench binary exe mpirun mpiexec srun",
                  lf_span_of(name))
               .size;
}

bool lf_is_filler(lf_span word)
{
    return lf_is_among(
        "maqao ov one view oneview html xp exp report reports rapport rapports result "
        "results resultats file files runs multirun multiruns compare target out output outputs "
        "profile profiles simple loops",
        word);
}

bool lf_names_a_kind_of_report(lf_span word)
{
    return lf_is_among(
        "r1 s1 ws single stab stability stabilite scal scaling scalability scalabilite", word);
}

lf_claim lf_claim_of_word(lf_span word)
{
    if (lf_says_serial(word) ||
        lf_is_among("base baseline orig original origin ref reference initial naive naif "
                    "noopt unoptimized unoptimised vanilla before main master trunk develop "
                    "initiale originale origine avant",
                    word))
        return LF_SURE_BASELINE;
    return lf_is_among("default old scalar without sans", word) ? LF_LIKELY_BASELINE
                                                                : LF_NO_BASELINE;
}

bool lf_is_general_word(lf_span word)
{
    return lf_is_among("exec main prog program app test bench binary bin exe x optimized "
                       "optimised new after",
                       word) ||
           lf_is_filler(word) || lf_key_announced_by(word) || lf_key_of_word(word) ||
           lf_claim_of_word(word);
}

bool lf_is_interpreter(const char *executable)
{
    lf_span name = {executable, strcspn(executable, "0123456789")};
    return listed("python pypy perl ruby julia java node lua luajit Rscript octave", name).size;
}

bool lf_is_runtime(const char *module)
{
    static const char starts[] = "libc. libc- libm. libm- libmvec ld- [ libpthread libgomp libomp "
                                 "libiomp libtbb libstdc++ libc++ libgcc libgfortran libimf "
                                 "libsvml libintlc libmpi libopen- libpmix libuc libfabric libpsm "
                                 "mca_ libmkl libopenblas libblas liblapack libarmpl";
    for (lf_span rest = lf_span_of(starts); rest.size;) {
        lf_span start = lf_take_until(&rest, ' ');
        if (strncmp(module, start.data, start.size) == 0)
            return true;
    }
    return false;
}
