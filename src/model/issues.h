/* What ONE View's optimizer says blocks a loop. An observation holds a set of these, bit i for the
 * issue at position i. Stores hold the bits: add at the end only.
 *
 * X(name, titles, description). The titles are separated by '|'; each is a part of ONE View's
 * wording, and the first issue that has one wins. */
#ifndef LF_MODEL_ISSUES_H
#define LF_MODEL_ISSUES_H

/* clang-format off */
#define LF_LOOP_ISSUES(X) \
    X(other, "", "an issue that loopfold does not know") \
    X(calls, "Presence of calls", "calls") \
    X(several_paths, "Several paths", "several paths") \
    X(too_many_paths, "Too many paths", "too many paths") \
    X(not_innermost, "Non innermost loop", "not innermost") \
    X(low_iteration_count, "Peel/tail loop|low iteration count|Low iteration count", \
      "few iterations") \
    X(non_unit_stride, "non unit stride", "non-unit stride") \
    X(indirect_access, "indirect access", "indirect accesses") \
    X(gather_scatter, "GATHER/SCATTER", "gathers or scatters") \
    X(stack_access, "accessing the stack", "loads from the stack") \
    X(unaligned_access, "are unaligned", "unaligned vector loads") \
    X(masked_instructions, "masked instructions", "masked instructions") \
    X(single_port, "on a single port", "shuffles on a single port") \
    X(scalar_integer, "scalar integer instructions", "scalar integer work") \
    X(expensive_fp, "expensive FP instructions", "expensive floating-point instructions") \
    X(few_fma, "performed using FMA", "few FMAs") \
    X(outside_user_code, "Out of user code", "outside user code")
/* clang-format on */

/* LF_ISSUE_calls and so on: positions in the list. */
#define LF_ISSUE_POSITION(name, ...) LF_ISSUE_##name,
enum { LF_LOOP_ISSUES(LF_ISSUE_POSITION) LF_ISSUE_COUNT };
_Static_assert(LF_ISSUE_COUNT < 32, "a set of issues is an INT, and -1 says that it is unknown");

#endif
