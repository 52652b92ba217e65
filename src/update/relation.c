#include "update/relation.h"

#include "update/contents.h"

/* Whether all the runs of an export have each of these. */
typedef struct {
    bool total_time, functions, threads;
} tables;

static tables tables_of(const lf_export *export)
{
    tables all = {true, true, true};
    for (const lf_run *run = export->runs; run < export->runs + export->run_count; run++) {
        all.total_time &= !isnan(run->total_time_s);
        all.functions &= run->functions.count > 0;
        all.threads &= run->thread_times.count > 0;
    }
    return all;
}

/* ONE View writes an experiment file by file, and so does a copy. No file marks the end in every
 * version, so a directory counts as unfinished if it lacks runs or tables of the export that it
 * would replace. */
static bool is_unfinished(const lf_export *input, const lf_export *held)
{
    tables has = tables_of(input), had = tables_of(held);
    return input->is_directory &&
           ((input->may_lack_runs && input->run_count < held->run_count) ||
            (had.total_time && !has.total_time) || (had.functions && !has.functions) ||
            (had.threads && !has.threads));
}

static bool is_edited(const lf_export *held, const lf_export *input, const int32_t *held_runs)
{
    for (size_t r = 0; r < input->run_count; r++)
        if (held_runs[r] >= 0 && lf_profiles_disagree(&held->runs[held_runs[r]], &input->runs[r]))
            return true;
    return false;
}

static lf_relation relation_of(const lf_export *held, const lf_export *input,
                               const lf_places *places, const int32_t *held_runs)
{
    bool has_lost_files = input->data_files >= 0 && input->data_files < held->data_files;
    /* Cutting a file short changes no value. So if values differ, the input was edited, and having
     * fewer values does not make it a subset. */
    if (!has_lost_files && is_edited(held, input, held_runs))
        return input->run_count < held->run_count || is_unfinished(input, held) ? LF_OVERLAPPING
                                                                                : LF_AS_FULL;
    lf_surplus surplus = lf_weigh_contents(held, input, places);
    if (surplus.only_first)
        return surplus.only_second ? LF_OVERLAPPING : LF_SUBSET;
    if (surplus.only_second)
        return LF_SUPERSET;
    /* Both have as many values. If a file is gone, a page may have given them with fewer digits, so
     * the input is a subset. That is also assumed of a directory if the store is too old to say how
     * many files there were. */
    if (has_lost_files || (input->is_directory && held->data_files < 0))
        return LF_SUBSET;
    return held->data_files >= 0 && input->data_files > held->data_files ? LF_SUPERSET : LF_AS_FULL;
}

lf_likeness lf_relate(const lf_export *held, const lf_export *input, const lf_places *places,
                      int32_t *held_runs)
{
    lf_execution_match evidence = lf_match_executions(held, input, places, held_runs);
    if (evidence == LF_OTHER_EXECUTION)
        return (lf_likeness){is_unfinished(input, held) ? LF_UNFINISHED : LF_DIFFERENT, evidence};
    return (lf_likeness){relation_of(held, input, places, held_runs), evidence};
}
