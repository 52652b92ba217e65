/* Which items two sequences have in common. */
#ifndef LF_BASE_DIFF_H
#define LF_BASE_DIFF_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Marks in `a_kept` and `b_kept` the items of a longest common subsequence. If the parts that
 * differ are thousands of items long, only the common start and end are marked. */
void lf_find_common(const int32_t *a, size_t a_count, const int32_t *b, size_t b_count,
                    bool *a_kept, bool *b_kept);

#endif
