#include "query/holders.h"

const char *lf_function_of_site(const lf_contents *contents, size_t site)
{
    const char *function = contents->sites.function[site];
    return *function ? function : contents->catalog.loops.function[contents->sites.loop[site]];
}

static int32_t find_function(lf_part_directory *listed, const lf_contents *contents,
                             const char *app, size_t site)
{
    const lf_sites *sites = &contents->sites;
    return lf_find_listed_function(listed, app,
                                   &(lf_place){.module = sites->module[site],
                                               .file = sites->file[site],
                                               .symbol = lf_function_of_site(contents, site),
                                               .first_line = sites->first_line[site],
                                               .last_line = sites->last_line[site]});
}

const int32_t *lf_find_holders(lf_contents *contents, lf_of of)
{
    lf_query_breakdown *breakdown = &contents->breakdowns[of];
    const lf_parts *parts = &breakdown->parts;
    lf_part_directory *listed = breakdown->directory =
        lf_part_directory_create(parts, breakdown->is_from_loops, of);
    int32_t *holders = lf_arena_alloc(&contents->arena, contents->sites.rows, sizeof *holders);
    for (size_t site = 0; site < contents->sites.rows; site++) {
        const int32_t sum = breakdown->sum_of_site[site];
        const char *app = parts->app[sum];
        holders[site] = of == LF_OF_FUNCTION ? find_function(listed, contents, app, site)
                        : of == LF_OF_MODULE ? lf_find_listed_module(listed, app, parts->name[sum])
                                             : lf_part_named(listed, app, parts->name[sum]);
        if (holders[site] < 0)
            holders[site] = lf_part_named(listed, app, "<rest>");
    }
    return holders;
}
