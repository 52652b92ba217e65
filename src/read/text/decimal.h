/* Fast paths of number.h, for the numbers that ONE View prints. All except lf_long_decimal read 8
 * bytes from the start of a cell, however short it is. */
#ifndef LF_READ_TEXT_DECIMAL_H
#define LF_READ_TEXT_DECIMAL_H

#include "base/bytes.h"

/* The 1 to 8 bytes of a cell as digit values, the last one in the top byte. */
static inline uint64_t lf_load_digits(lf_span cell)
{
    return (lf_load_word(cell.data) ^ LF_EACH_BYTE('0')) << ((0 - 8 * cell.size) & 63);
}

/* The top bit of each byte that is not a digit value. */
static inline uint64_t lf_non_digits(uint64_t digits)
{
    return ((digits + LF_EACH_BYTE(0x76)) | digits) & LF_EACH_BYTE(0x80);
}

/* Joins eight digits pairwise, then by fours, then all. */
static inline int32_t lf_join_digits(uint64_t digits)
{
    digits = (digits * (10 * 0x100 + 1)) >> 8 & 0x00ff00ff00ff00ffU;
    digits = (digits * (100 * 0x10000 + 1)) >> 16 & 0x0000ffff0000ffffU;
    return (int32_t)((digits * (10000 * 0x100000000U + 1)) >> 32);
}

/* Fast path of lf_read_whole: 1 to 8 digits. */
static inline bool lf_short_whole(lf_span cell, int32_t *value)
{
    uint64_t digits = lf_load_digits(cell);
    *value = lf_join_digits(digits);
    return (cell.size - 1 < 8) & !lf_non_digits(digits);
}

/* Fast path of lf_read_number, over `count` cells laid out as in lf_rows. NA gives NaN, up to 8
 * digits and point give their value, and anything else a negative number. The digits and the power
 * of ten are exact as floats, so that one division rounds correctly. */
typedef void lf_converter(const char *bytes, const uint32_t *start, size_t count, float *values);

/* Fast path of lf_read_number for the 14-digit numbers of a CSV: digits, perhaps with a point and a
 * negative exponent. The digits and the power of ten are exact as doubles, so one division rounds
 * correctly. Returns false for a cell that needs the slow path. */
bool lf_long_decimal(lf_span cell, double *value);

/* The converters that this processor can run, from the fastest to the portable one, then NULL. */
lf_converter *const *lf_converters(void);

#endif
