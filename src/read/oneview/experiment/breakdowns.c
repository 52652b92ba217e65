#include "read/oneview/experiment/breakdowns.h"

#include "read/oneview/breakdown/functions.h"
#include "read/oneview/breakdown/named_parts.h"
#include "read/oneview/breakdown/optimizer.h"
#include "read/oneview/breakdown/threads.h"

/* The runs that a file is read into, and what its parser needs to know. */
typedef struct {
    lf_run *runs;
    size_t count;
    const char *main_module;
    lf_category_names names;
} breakdown_target;

static bool parse(const lf_experiment *e, lf_file_role role, lf_rows *rows,
                  breakdown_target *target)
{
    lf_arena *arena = &e->parser->arena;
    const lf_places *places = e->parser->locator.places;
    switch (role) {
    case LF_ROLE_CATEGORIES:
        return lf_read_threads(rows, target->runs, arena);
    case LF_ROLE_RANKS:
        return lf_read_ranks(rows, target->runs, arena);
    case LF_ROLE_MODULES:
        return lf_read_modules(rows, target->runs, arena);
    case LF_ROLE_CATEGORY_NAMES:
        return lf_read_category_names(rows, &target->names, arena);
    case LF_ROLE_FUNCTIONS:
        return lf_read_functions(rows, target->names, target->main_module, &e->parser->locator,
                                 target->runs, arena);
    case LF_ROLE_OPTIMIZER:
        return lf_read_optimizer(rows, target->runs, places, arena);
    case LF_ROLE_OPTIMIZER_PAGE:
        return lf_read_optimizer_page(rows, target->runs, target->count, places, arena);
    case LF_ROLE_THREADS_PAGE:
        return lf_read_threads_page(rows, target->runs, target->count, arena);
    case LF_ROLE_FUNCTIONS_PAGE:
        return lf_read_functions_page(rows, target->runs, target->count, arena);
    default:
        return true;
    }
}

/* Reads one file, unless it is NULL. If that fails, it warns that `content` is left out. */
static void read_breakdown(const lf_experiment *e, const lf_experiment_file *file,
                           const char *content, breakdown_target *target)
{
    if (!file)
        return;
    lf_rows *rows = lf_open_rows(e, file);
    bool done = parse(e, file->role, rows, target);
    if (!done && rows->needs_mark) {
        lf_rows_find_mark(rows);
        done = parse(e, file->role, rows, target);
    }
    if (!done)
        lf_experiment_warn(e, lf_arena_format(&e->parser->arena, "%s; its %s are left out",
                                              e->error->message, content));
}

/* A CSV lists every function. If they add up to well under 100%, it was probably cut off between
 * two rows, so this warns. */
static void warn_of_shortfall(const lf_experiment *e, const lf_experiment_file *file,
                              const lf_run *run)
{
    const double rounding_pct = 0.005, least_pct = 95;
    double coverage_pct = 0;
    for (size_t i = 0; i < run->functions.count; i++)
        coverage_pct += run->functions.items[i].coverage_pct;
    if (coverage_pct > 0 && coverage_pct + rounding_pct * (double)run->functions.count < least_pct)
        lf_experiment_warn(e, lf_arena_format(&e->parser->arena,
                                              "%s/%s: its functions add up to only %.1f%% of the "
                                              "run: it may be cut off",
                                              e->content->shown, file->path, coverage_pct));
}

void lf_read_run_breakdowns(const lf_experiment *e, const lf_run_folder *folder,
                            const char *main_module, lf_run *run)
{
    const lf_experiment_file *const *files = folder->files;
    breakdown_target target = {.runs = run, .count = 1, .main_module = main_module};
    /* The threads come first, as they give the oldest versions their Profiled Time. */
    read_breakdown(e, files[LF_ROLE_CATEGORIES], "threads and categories", &target);
    read_breakdown(e, files[LF_ROLE_RANKS], "ranks", &target);
    read_breakdown(e, files[LF_ROLE_MODULES], "modules", &target);
    read_breakdown(e, files[LF_ROLE_CATEGORY_NAMES], "categories of functions", &target);
    read_breakdown(e, files[LF_ROLE_FUNCTIONS], "functions", &target);
    read_breakdown(e, files[LF_ROLE_OPTIMIZER], "issues", &target);
    if (files[LF_ROLE_FUNCTIONS])
        warn_of_shortfall(e, files[LF_ROLE_FUNCTIONS], run);
}

void lf_read_paged_breakdowns(const lf_experiment *e, lf_export *export)
{
    breakdown_target target = {.runs = export->runs, .count = export->run_count};
    bool lacks_threads = false, lacks_functions = false, lacks_issues = false;
    for (size_t r = 0; r < export->run_count; r++) {
        lacks_threads |= !export->runs[r].categories.count;
        lacks_functions |= !export->runs[r].has_functions;
        lacks_issues |= !export->runs[r].observations.issues;
    }
    /* A compare report has other tables under these names. */
    if (lacks_issues && !export->only_innermost_loops)
        read_breakdown(e, lf_beside_page(e, LF_ROLE_OPTIMIZER_PAGE), "issues", &target);
    if (lacks_threads && !export->only_innermost_loops)
        read_breakdown(e, lf_beside_page(e, LF_ROLE_THREADS_PAGE), "threads and categories",
                       &target);
    if (lacks_functions)
        read_breakdown(e, lf_beside_page(e, LF_ROLE_FUNCTIONS_PAGE), "functions", &target);
}
