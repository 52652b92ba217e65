#include "model/digests.h"

/* clang-format off */
#define DEFINE_OF_LOOPS(name, COLUMNS, before, after, ...) \
    LF_DEFINE_SCHEMA(loop_##name, "digest_" #name, COLUMNS(LF_DESCRIBE, loop, function), \
                     before "loops" after)
#define DEFINE_OF_PARTS(name, COLUMNS, before, after, noun, plural) \
    LF_DEFINE_SCHEMA(noun##_##name, "digest_" #noun "_" #name, COLUMNS(LF_DESCRIBE, part, module), \
                     before plural after, .since = 3)
#define LIST(name, COLUMNS, before, after, noun) &lf_##noun##_##name##_schema,
#define LIST_OTHER(name, ...) &lf_##name##_schema,

LF_BREAKDOWN_DIGESTS(DEFINE_OF_LOOPS, )
LF_BREAKDOWN_DIGESTS(DEFINE_OF_PARTS, function, "functions")
LF_BREAKDOWN_DIGESTS(DEFINE_OF_PARTS, module, "modules")
LF_BREAKDOWN_DIGESTS(DEFINE_OF_PARTS, category, "categories")
LF_DIGESTS(LF_DEFINE_TABLE)

const lf_schema *const lf_digest_schemas[] = {
    LF_BREAKDOWN_DIGESTS(LIST, loop) LF_BREAKDOWN_DIGESTS(LIST, function)
    LF_BREAKDOWN_DIGESTS(LIST, module) LF_BREAKDOWN_DIGESTS(LIST, category)
    LF_DIGESTS(LIST_OTHER) NULL};
/* clang-format on */
