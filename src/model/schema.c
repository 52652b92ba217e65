#include "model/schema.h"

#include "base/memory.h"
#include "base/text.h"

LF_TABLES(LF_DEFINE_TABLE)

/* clang-format off */
#define DEFINE_OF_LOOPS(name, COLUMNS, text, ...) \
    LF_DEFINE_SCHEMA(name, #name, COLUMNS(LF_DESCRIBE, loop, "loops"), "A loop " text)
#define DEFINE_OF_PARTS(name, COLUMNS, text, format, parts, noun) \
    LF_DEFINE_SCHEMA(parts##_##name, "breakdowns/" #parts "/" #name, \
                     COLUMNS(LF_DESCRIBE, part, "breakdowns/" #parts "/parts"), \
                     "A " noun " " text, .since = format)
#define DEFINE_BREAKDOWN(parts_, noun) \
    LF_DEFINE_SCHEMA(parts_##_parts, "breakdowns/" #parts_ "/parts", LF_PARTS(LF_DESCRIBE), \
                     "A " noun " of an application", .since = 2) \
    LF_BREAKDOWN_TABLES(DEFINE_OF_PARTS, parts_, noun)

LF_BREAKDOWN_TABLES(DEFINE_OF_LOOPS, )
DEFINE_BREAKDOWN(functions, "function")
DEFINE_BREAKDOWN(modules, "module")
DEFINE_BREAKDOWN(categories, "category")

#define LIST_SCHEMA(name, ...) &lf_##name##_schema,
#define LIST_OF_PARTS(name, COLUMNS, text, format, parts) &lf_##parts##_##name##_schema,
#define LIST_BREAKDOWN(parts_) \
    &lf_##parts_##_parts_schema, LF_BREAKDOWN_TABLES(LIST_OF_PARTS, parts_)

const lf_breakdown lf_breakdowns[] = {
    {"loop", "loops", LF_BY_MATCHING, NULL, &lf_loops_schema, LF_BREAKDOWN_TABLES(LIST_SCHEMA, ) NULL},
    {"function", "functions", LF_BY_MODULE_AND_NAME, "function", LIST_BREAKDOWN(functions) NULL},
    {"module", "modules", LF_BY_NAME, "module", LIST_BREAKDOWN(modules) &lf_modules_schema},
    {"category", "categories", LF_BY_NAME, NULL, LIST_BREAKDOWN(categories) &lf_categories_schema},
    {.noun = "file", .plural = "files", .identity = LF_BY_NAME, .site_column = "file"}};

const lf_schema *const lf_schemas[] = {
    LF_TABLES(LIST_SCHEMA) LF_BREAKDOWN_TABLES(LIST_SCHEMA, )
    LIST_BREAKDOWN(functions) LIST_BREAKDOWN(modules) LIST_BREAKDOWN(categories) NULL};
/* clang-format on */
_Static_assert(LF_COUNT(lf_schemas) == LF_TABLE_COUNT + 1, "the count of tables is wrong");

/* M(member, the format that brought it) */
/* clang-format off */
#define EXPORT_KIND(M) M(unknown, 1) M(single, 1) M(scalability, 1) M(compare, 1) M(stability, 1)
#define EXPORT_STATUS(M) M(ok, 1) M(rejected, 1) M(duplicate, 1)
#define LEVEL(M) M(unknown, 1) M(Single, 1) M(Innermost, 1) M(InBetween, 1) M(Outermost, 1)
#define LOOP_KIND(M) M(loop, 1) M(unknown, 1) M(outside, 1) M(application, 1)
#define PART_KIND(M) M(part, 2) M(unknown, 2) M(rest, 2) M(application, 2)
#define TERM_KIND(M) \
    M(application, 2) M(unprofiled, 2) M(idle, 2) M(function, 2) M(loop, 2) M(outside, 2) M(rest, 2) \
    M(asleep, 3)
#define SCALING_STATUS(M) M(ok, 1) M(no_baseline, 1) M(below_resolution, 1)
#define VERDICT(M) \
    M(same, 1) M(slower, 1) M(faster, 1) M(only_base, 1) M(only_test, 1) M(moved, 1) \
    M(below_resolution, 1) M(unlike, 3) M(unclear, 3)

#define NAME(member, since) #member,
#define SINCE(member, since) since,
#define SET(name, MEMBERS) \
    {name, (const char *const[]){MEMBERS(NAME)}, (const int[]){MEMBERS(SINCE)}, \
     LF_COUNT(((const int[]){MEMBERS(SINCE)}))}
/* clang-format on */

const lf_enum lf_enums[] = {
    SET("export_kind", EXPORT_KIND), SET("export_status", EXPORT_STATUS),   SET("level", LEVEL),
    SET("loop_kind", LOOP_KIND),     SET("scaling_status", SCALING_STATUS), SET("verdict", VERDICT),
    SET("part_kind", PART_KIND),     SET("term_kind", TERM_KIND),           {0}};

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

const lf_schema *lf_successor_of(const lf_schema *schema)
{
    for (lf_of of = 0; of < LF_BREAKDOWNS; of++)
        if (lf_breakdowns[of].in_format_1 == schema)
            return lf_breakdowns[of].samples;
    return NULL;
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
