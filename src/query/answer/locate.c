#include "query/answer/locate.h"

#include "analyze/names.h"

lf_sought_line lf_parse_sought_line(lf_arena *arena, const char *where)
{
    const char *colon = strrchr(where, ':');
    int32_t line = -1;
    /* A range, as reports print it, stands for its first line. */
    if (colon && !colon[1 + strspn(colon + 1, "0123456789-")])
        line = lf_to_count(lf_arena_span(arena, (lf_span){colon + 1, strcspn(colon + 1, "-")}));
    if (line > 0)
        where = lf_arena_span(arena, (lf_span){where, (size_t)(colon - where)});
    return (lf_sought_line){lf_base_name(where), line};
}

/* Whether one of the ranges in other files, as in "4-7,other.h:3-5", holds the line. */
static bool inlines(const char *regions, lf_sought_line at)
{
    size_t size = strlen(at.file);
    for (const char *part = regions; part; part = strchr(part, ',')) {
        part += *part == ',';
        if (strncmp(part, at.file, size) != 0 || part[size] != ':')
            continue;
        char *end;
        long first = strtol(part + size + 1, &end, 10);
        long last = *end == '-' ? strtol(end + 1, NULL, 10) : first;
        if (at.line < 0 || (first <= at.line && at.line <= last))
            return true;
    }
    return false;
}

static bool holds(const lf_sites *sites, size_t site, lf_sought_line at)
{
    if (lf_same(sites->file[site], at.file))
        return at.line < 0 ||
               (sites->first_line[site] <= at.line && at.line <= sites->last_line[site]);
    return inlines(sites->regions[site], at);
}

static bool is_named(const lf_answer *answer, size_t part, const char *where)
{
    const lf_catalog *catalog = answer->catalog;
    const char *name = catalog->parts.name[part];
    const char *function = catalog->of == LF_OF_LOOP ? catalog->loops.function[part] : name;
    if (lf_same(name, where) || lf_same(function, where))
        return true;
    if (!*function)
        return false;
    if (answer->query->has_only_regions || lf_looks_like_path(function)) {
        /* Any end of a path will do, also as a table has shortened it. */
        where += lf_starts_with(where, ".../") ? strlen(".../") : 0;
        return lf_ends_with(function, LF_JOIN(answer->arena, "/", where));
    }
    const char *family = lf_function_family(answer->arena, function);
    return lf_same(family, where) ||
           (lf_ends_with(family, where) && family[strlen(family) - strlen(where) - 1] == ':');
}

static bool not_found(lf_answer *answer, const char *where, lf_sought_line at)
{
    const lf_loops *loops = &answer->catalog->loops;
    lf_texts files = {0}, nearby = {0};
    for (size_t a = 0; a < answer->query->app_count; a++) {
        const lf_app *app = &answer->query->apps[a];
        for (int32_t loop = app->application; loop < app->part_end; loop++) {
            LF_PUSH(files, loops->file[loop]);
            if (*at.file && lf_same(loops->file[loop], at.file))
                LF_PUSH(nearby, lf_arena_format(answer->arena, "%d-%d", loops->first_line[loop],
                                                loops->last_line[loop]));
        }
    }
    lf_keep_distinct(&files);
    lf_keep_distinct(&nearby);
    if (nearby.count)
        (void)LF_UNANSWERED(answer, "no profiled loop holds %s. Those of %s are at lines %s", where,
                            at.file, lf_list(answer->arena, nearby.items, nearby.count, 40));
    else
        lf_unknown(answer->error, at.line > 0 ? "profiled file" : "profiled file, function or loop",
                   at.file, files.items, files.count);
    free(files.items);
    free(nearby.items);
    return false;
}

static bool find_by_name(lf_answer *answer, const char *where, lf_part_list *found)
{
    const lf_query *query = answer->query;
    lf_texts names = {0};
    for (const lf_app *app = query->apps; app < query->apps + query->app_count; app++)
        for (int32_t part = app->application; part < app->part_end; part++) {
            LF_PUSH(names, query->catalog.parts.name[part]);
            if (is_named(answer, (size_t)part, where))
                LF_PUSH(*found, part);
        }
    if (!found->count) {
        lf_keep_distinct(&names);
        lf_unknown(answer->error, lf_part_noun(answer), where, names.items, names.count);
    }
    free(names.items);
    return found->count > 0;
}

bool lf_locate(lf_answer *answer, const char *where, lf_part_list *found)
{
    const lf_query *query = answer->query;
    if (query->catalog.of != LF_OF_LOOP)
        return find_by_name(answer, where, found);
    const lf_sites *sites = &query->contents->sites;
    if (!lf_read_sites(query->contents,
                       LF_BIT(sites, file) | LF_BIT(sites, first_line) | LF_BIT(sites, last_line) |
                           LF_BIT(sites, regions),
                       answer->error))
        return false;
    lf_sought_line at = lf_parse_sought_line(answer->arena, where);
    bool *held = lf_arena_alloc(answer->arena, query->catalog.loops.rows, sizeof *held);
    for (size_t site = 0; *at.file && site < sites->rows; site++)
        held[sites->loop[site]] |= holds(sites, site, at);
    for (size_t a = 0; *where && a < query->app_count; a++) {
        const lf_app *app = &query->apps[a];
        for (int32_t loop = app->application; loop < app->part_end; loop++)
            if (held[loop] || is_named(answer, (size_t)loop, where))
                LF_PUSH(*found, loop);
    }
    return found->count || not_found(answer, where, at);
}
