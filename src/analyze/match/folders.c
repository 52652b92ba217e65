/* Files of one base name in different folders. A folder may also just be another checkout, so two
 * are kept apart only on evidence: one build has both, or they have no function in common. */
#include "analyze/match/layouts.h"
#include "analyze/match/steps.h"

typedef struct {
    const char *name;
    lf_numbers families;
    int32_t file; /* the first folder of the file that it joined */
    int32_t first_site;
} folder;

typedef struct {
    LF_VECTOR(folder) list;
    lf_numbers groups;
    int32_t *of_site;
    lf_interner has_family; /* (folder, family) */
} folders;

static size_t block_end(const lf_joining *matching, size_t first)
{
    size_t end = first + 1;
    while (end < matching->sites->rows && matching->block[end] == matching->block[first])
        end++;
    return end;
}

static bool has_two_folders(const lf_sites *sites, size_t first, size_t end)
{
    const char *seen = "";
    for (size_t site = first; site < end; site++) {
        if (*seen && *sites->folder[site] && !lf_same(seen, sites->folder[site]))
            return true;
        seen = *seen ? seen : sites->folder[site];
    }
    return false;
}

static void list_folders(const lf_joining *matching, size_t first, size_t end, folders *all)
{
    lf_interner names = {0};
    int32_t group = (int32_t)all->list.count;
    for (size_t site = first; site < end; site++) {
        const char *name = matching->sites->folder[site];
        if (!*name)
            continue;
        int32_t number = group + lf_intern(&names, lf_span_of(name));
        if ((size_t)number == all->list.count) {
            LF_PUSH(all->list, (folder){.name = name, .file = number, .first_site = -1});
            LF_PUSH(all->groups, group);
        }
        all->of_site[site] = number;
        int32_t family = matching->family[site];
        size_t known = all->has_family.keys.count;
        if (family && (size_t)lf_intern(&all->has_family, LF_TUPLE(number, family)) == known)
            LF_PUSH(all->list.items[number].families, family);
    }
    lf_interner_free(&names);
}

static bool has_family(const folders *all, int32_t number, int32_t family)
{
    return lf_intern_find(&all->has_family, LF_TUPLE(number, family)) >= 0;
}

static bool continues(const char *longer, const char *shorter)
{
    size_t extra = strlen(longer) - strlen(shorter);
    return lf_ends_with(longer, shorter) && extra && longer[extra - 1] == '/';
}

/* How strongly two folders look like one; 0 if they look like two. */
static int likeness(const folders *all, int32_t a, int32_t b)
{
    const folder *x = &all->list.items[a], *y = &all->list.items[b];
    bool share = false;
    for (size_t i = 0; !share && i < x->families.count; i++)
        share = has_family(all, b, x->families.items[i]);
    if (!share && x->families.count && y->families.count)
        return 0;
    return 1 + 2 * share + (continues(x->name, y->name) || continues(y->name, x->name));
}

static void join_folders(folders *all, lf_presence *presence)
{
    for (int32_t number = 0; (size_t)number < all->list.count; number++) {
        folder *it = &all->list.items[number];
        int best = 0;
        for (int32_t other = all->groups.items[number]; other < number; other++) {
            int32_t file = all->list.items[other].file;
            int score = lf_seen_together(&presence[file], &presence[number])
                            ? 0
                            : likeness(all, number, other);
            if (score > best) {
                best = score;
                it->file = file;
            }
        }
        lf_presence_add(&presence[it->file], &presence[number]);
    }
}

/* A site with no folder goes with the first folder that has its function, else with the first. */
static int32_t guess_folder(const folders *all, int32_t group, int32_t family)
{
    for (size_t i = (size_t)group; i < all->list.count && all->groups.items[i] == group; i++)
        if (has_family(all, (int32_t)i, family))
            return (int32_t)i;
    return group;
}

static void split_block(lf_joining *matching, size_t first, size_t end, folders *all)
{
    int32_t group = -1;
    for (size_t site = first; group < 0 && site < end; site++)
        group = all->of_site[site];
    int files = 0;
    for (size_t site = first; group >= 0 && site < end; site++) {
        int32_t number = all->of_site[site];
        if (number < 0)
            number = guess_folder(all, group, matching->family[site]);
        folder *file = &all->list.items[all->list.items[number].file];
        if (file->first_site < 0) {
            file->first_site = (int32_t)site;
            files++;
        }
        matching->block[site] = file->first_site;
    }
    for (size_t site = first; site < end; site++)
        matching->has_namesake[site] = files > 1;
}

void lf_split_folders(lf_joining *matching)
{
    size_t count = matching->sites->rows;
    folders all = {.of_site = lf_alloc(count, sizeof(int32_t))};
    lf_fill_missing(LF_INT, all.of_site, count);
    for (size_t first = 0, end; first < count; first = end) {
        end = block_end(matching, first);
        if (matching->block[first] >= 0 && has_two_folders(matching->sites, first, end))
            list_folders(matching, first, end, &all);
    }

    lf_layouts layouts = {0};
    lf_find_layouts(matching->evidence,
                    &(lf_membership){all.of_site, all.groups.items, all.list.count, .fewest = 2},
                    &layouts);
    join_folders(&all, layouts.presence);
    for (size_t first = 0, end; all.list.count && first < count; first = end) {
        end = block_end(matching, first);
        split_block(matching, first, end, &all);
    }

    lf_layouts_free(&layouts);
    for (size_t i = 0; i < all.list.count; i++)
        free(all.list.items[i].families.items);
    free(all.list.items);
    free(all.groups.items);
    free(all.of_site);
    lf_interner_free(&all.has_family);
}
