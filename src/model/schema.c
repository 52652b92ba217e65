#include "model/schema.h"

#include "base/memory.h"
#include "base/text.h"

LF_TABLES(LF_DEFINE_TABLE)

#define LIST_SCHEMA(name, COLUMNS, description) &lf_##name##_schema,
const lf_schema *const lf_schemas[] = {LF_TABLES(LIST_SCHEMA) NULL};

static const char *const export_kinds[] = {"unknown", "single", "scalability", "compare",
                                           "stability"};
static const char *const export_statuses[] = {"ok", "rejected", "duplicate"};
static const char *const levels[] = {"unknown", "Single", "Innermost", "InBetween", "Outermost"};
static const char *const loop_kinds[] = {"loop", "unknown", "outside", "application"};
static const char *const scaling_statuses[] = {"ok", "no_baseline", "below_resolution"};
static const char *const verdicts[] = {"same",      "slower", "faster",          "only_base",
                                       "only_test", "moved",  "below_resolution"};

const lf_enum lf_enums[] = {{"export_kind", export_kinds, LF_COUNT(export_kinds)},
                            {"export_status", export_statuses, LF_COUNT(export_statuses)},
                            {"level", levels, LF_COUNT(levels)},
                            {"loop_kind", loop_kinds, LF_COUNT(loop_kinds)},
                            {"scaling_status", scaling_statuses, LF_COUNT(scaling_statuses)},
                            {"verdict", verdicts, LF_COUNT(verdicts)},
                            {NULL, NULL, 0}};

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
