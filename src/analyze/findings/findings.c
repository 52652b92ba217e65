#include "analyze/findings/findings.h"

void lf_app_findings_free(lf_app_findings *findings)
{
    free(findings->worst_pairs.items);
    free(findings->losses.items);
    free(findings->steps.items);
    lf_ledgers_free(&findings->step_ledgers);
    *findings = (lf_app_findings){0};
}
