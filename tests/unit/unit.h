/* CMocka, after the headers that it needs. */
#ifndef LF_TESTS_UNIT_H
#define LF_TESTS_UNIT_H

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

/* Within a relative error. */
#define assert_close(value, expected, error)                                                       \
    assert_true(fabs((value) - (expected)) <= (error)*fabs((double)(expected)))

/* A repeatable stream of numbers below `limit`. */
static inline uint32_t draw(uint64_t *state, uint32_t limit)
{
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(*state >> 33) % limit;
}

#endif
