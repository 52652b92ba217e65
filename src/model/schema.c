#include "model/schema.h"

#include "base/memory.h"
#include "base/text.h"

LF_TABLES(LF_DEFINE_TABLE)

#define LIST_SCHEMA(name, ...) &lf_##name##_schema,
const lf_schema *const lf_schemas[] = {LF_TABLES(LIST_SCHEMA) NULL};

/* M(member, the format that brought it) */
/* clang-format off */
#define EXPORT_KIND(M) M(unknown, 1) M(single, 1) M(scalability, 1) M(compare, 1) M(stability, 1)
#define EXPORT_STATUS(M) M(ok, 1) M(rejected, 1) M(duplicate, 1)
#define LEVEL(M) M(unknown, 1) M(Single, 1) M(Innermost, 1) M(InBetween, 1) M(Outermost, 1)
#define LOOP_KIND(M) M(loop, 1) M(unknown, 1) M(outside, 1) M(application, 1)
#define SCALING_STATUS(M) M(ok, 1) M(no_baseline, 1) M(below_resolution, 1)
#define VERDICT(M) \
    M(same, 1) M(slower, 1) M(faster, 1) M(only_base, 1) M(only_test, 1) M(moved, 1) \
    M(below_resolution, 1)

#define NAME(member, since) #member,
#define SINCE(member, since) since,
#define SET(name, MEMBERS) \
    {name, (const char *const[]){MEMBERS(NAME)}, (const int[]){MEMBERS(SINCE)}, \
     LF_COUNT(((const int[]){MEMBERS(SINCE)}))}
/* clang-format on */

const lf_enum lf_enums[] = {SET("export_kind", EXPORT_KIND),
                            SET("export_status", EXPORT_STATUS),
                            SET("level", LEVEL),
                            SET("loop_kind", LOOP_KIND),
                            SET("scaling_status", SCALING_STATUS),
                            SET("verdict", VERDICT),
                            {0}};

int lf_enum_count_in(const lf_enum *set, int format)
{
    int count = 0;
    while (count < set->count && set->since[count] <= format)
        count++;
    return count;
}

const lf_schema *lf_schema_named(const char *name)
{
    const lf_schema *const *schema = lf_schemas;
    while (*schema && !lf_same((*schema)->name, name))
        schema++;
    return *schema;
}

const lf_enum *lf_enum_named(const char *name)
{
    for (const lf_enum *set = lf_enums; set->name; set++)
        if (lf_same(set->name, name))
            return set;
    return NULL;
}

const char *lf_enum_member(const char *set, int value)
{
    const lf_enum *found = lf_enum_named(set);
    return found && value >= 0 && value < found->count ? found->members[value] : "?";
}
