/* Prints the store's schema as src/python/loopfold/schema.tsv has it. */
#include "model/issues.h"
#include "model/schema.h"

#include "base/text.h"

#include <stdio.h>

static const char *kind_of(lf_type type)
{
    static const char *const kinds[] = {
        [LF_TEXT] = "text",   [LF_ENUM] = "enum",    [LF_ROW] = "row",    [LF_FLAG] = "flag",
        [LF_INT] = "integer", [LF_LONG] = "integer", [LF_FLOAT] = "real", [LF_DOUBLE] = "real"};
    return kinds[type];
}

static void print_column(const lf_schema *schema, const lf_column *column)
{
#define LIST(name, ...) "," #name
    static const char issues[] = LF_LOOP_ISSUES(LIST);
    bool has_bits = lf_same(column->name, "issues");
    printf("%s\t%s\t%s\t%s", schema->name, column->name, has_bits ? "bits" : kind_of(column->type),
           has_bits ? issues + 1 : "");
    const lf_enum *set = column->type == LF_ENUM ? lf_enum_named(column->detail) : NULL;
    for (int i = 0; set && i < set->count; i++)
        printf("%s%s", i ? "," : "", set->members[i]);
    int since = column->since > schema->since ? column->since : schema->since;
    printf("%s\t%d\t%s\n", set ? "" : column->detail, since ? since : 1,
           schema->until ? lf_successor_of(schema)->name : "");
}

int main(void)
{
    printf("table\tcolumn\tkind\tdetail\tsince\tsuccessor\n");
    for (size_t i = 0; lf_schemas[i]; i++)
        for (int c = 0; c < lf_schemas[i]->column_count; c++)
            print_column(lf_schemas[i], &lf_schemas[i]->columns[c]);
    return fflush(stdout) != 0;
}
