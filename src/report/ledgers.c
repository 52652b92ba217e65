#include "report/ledgers.h"

#include "query/answer/differences.h"
#include "query/answer/workers.h"

static lf_answer start(const lf_query *query, lf_result *result, lf_error *error)
{
    static const lf_field owners[LF_CONFIG_FIELDS] = {[LF_FIELD_CONFIG] = {.name = "config"}};
    result->view.for_people = result->view.for_report = true;
    lf_answer answer = lf_answer_start(query, result, error);
    answer.ledger_fields = LF_CONFIG_FIELDS;
    lf_result_add_fields(result, owners, LF_CONFIG_FIELDS);
    lf_result_add_fields(result, lf_ledger_fields, LF_LEDGER_FIELDS);
    return answer;
}

static lf_ledger_subject subject_of(const lf_group *group, size_t index,
                                    lf_ledger_question question)
{
    if (question == LF_ASKS_SCALING)
        return lf_subject_of_point(group, index);
    return lf_subject_of_pair(group->clock, group->configs[group->base], group->configs[index]);
}

bool lf_list_ledgers(const lf_selection *selection, lf_ledger_question question, lf_result *result,
                     lf_error *error)
{
    const lf_answer answer = start(selection->query, result, error);
    lf_ledger ledger = {0};
    lf_inner_loops inner = {0};
    bool read = true;
    for (size_t g = 0; g < selection->groups.list.count; g++) {
        const lf_group *group = &selection->groups.list.items[g];
        for (size_t i = 0; read && i < group->count; i++) {
            if (i == group->base)
                continue;
            const lf_ledger_subject subject = subject_of(group, i, question);
            read = lf_fetch_ledger(answer.query, &subject, &ledger, error) &&
                   lf_fetch_inner_loops(answer.query, &ledger, &inner, error);
            if (read)
                lf_add_ledger_section(&answer, &ledger, &inner, (size_t)result->view.top);
            if (read && question == LF_ASKS_COMPARE)
                lf_note_build_differences(&answer, subject.base_config, subject.config);
        }
    }
    lf_inner_loops_free(&inner);
    lf_ledger_free(&ledger);
    return lf_answer_finish(&answer, read) == LF_ANSWERED;
}

void lf_list_step_ledgers(const lf_query *query, const lf_app_findings *findings, lf_result *result)
{
    lf_answer answer = start(query, result, NULL);
    answer.catalog = findings->catalog;
    for (size_t i = 0; i < findings->step_ledgers.count; i++)
        lf_add_ledger_section(&answer, &findings->step_ledgers.items[i], NULL,
                              (size_t)result->view.top);
}

bool lf_list_own_ledgers(const lf_query *query, lf_result *result, lf_error *error)
{
    const lf_answer answer = start(query, result, error);
    lf_ledger ledger = {0};
    bool read = true;
    for (size_t i = 0; read && i < query->apps->config_count; i++) {
        const lf_ledger_subject subject =
            lf_subject_of_config(&query->catalog, query->apps->configs[i]);
        lf_warn_of_layouts(&answer, &subject.config, 1);
        read = lf_fetch_ledger(query, &subject, &ledger, error);
        /* A ledger by loop would repeat the table of loops, so only its largest term is kept. */
        if (read)
            lf_add_ledger_section(&answer, &ledger, NULL,
                                  ledger.of == LF_OF_LOOP ? 1 : (size_t)result->view.top);
    }
    lf_ledger_free(&ledger);
    return lf_answer_finish(&answer, read) == LF_ANSWERED;
}
