#include "model/digests.h"

LF_DIGESTS(LF_DEFINE_TABLE)

const lf_schema *const lf_digest_schemas[] = {&lf_digest_hotspots_schema, &lf_digest_scaling_schema,
                                              &lf_digest_compare_schema,  &lf_digest_configs_schema,
                                              &lf_digest_explain_schema,  NULL};
