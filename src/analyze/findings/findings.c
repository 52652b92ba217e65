#include "analyze/findings/findings.h"

void lf_app_findings_free(lf_app_findings *findings)
{
    free(findings->worst_pairs.items);
    free(findings->losses.items);
    free(findings->steps.items);
    for (size_t i = 0; i < findings->step_ledgers.count; i++)
        lf_ledger_free(&findings->step_ledgers.items[i]);
    free(findings->step_ledgers.items);
    *findings = (lf_app_findings){0};
}
