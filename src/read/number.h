/* Numbers in cells: a fast path for what ONE View prints, and a plain one for what people save. */
#ifndef LF_READ_NUMBER_H
#define LF_READ_NUMBER_H

#include "base/text.h"

/* The decimal mark of a table. It settles whether 1,234 and 1.234 are about one or a thousand. */
typedef enum {
    LF_MARK_ASSUMED, /* a point, as long as no number has a comma */
    LF_MARK_POINT,
    LF_MARK_COMMA,
    LF_MARK_UNCLEAR
} lf_mark;

typedef enum {
    LF_NUMBER,
    LF_NUMBER_MISSING,   /* empty, NA and the like */
    LF_NUMBER_AMBIGUOUS, /* needs a better known mark */
    LF_NUMBER_INVALID
} lf_number_status;

/* Of a range "a - b" it gives b, as ONE View's pages do. NaN unless the status is LF_NUMBER. */
lf_number_status lf_read_number(lf_span cell, lf_mark mark, double *value);
/* A whole number from 0 to INT32_MAX; else -1. */
lf_number_status lf_read_whole(lf_span cell, int32_t *value);
/* For metadata, which has no thousands: a comma is a decimal mark. NaN if it is no number. */
double lf_lenient_number(lf_span text);
/* The mark that a cell proves, else LF_MARK_UNCLEAR. */
lf_mark lf_mark_of(lf_span cell);

#define LF_EACH_BYTE(byte) (0x0101010101010101U * (byte))

/* The 1 to 8 bytes of a cell as digit values, the last one in the top byte. Reads 8 bytes. */
static inline uint64_t lf_load_digits(lf_span cell)
{
    uint64_t word;
    memcpy(&word, cell.data, sizeof word);
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
    word = __builtin_bswap64(word);
#endif
    return (word ^ LF_EACH_BYTE('0')) << ((0 - 8 * cell.size) & 63);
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

/* Fast path of lf_read_whole: 1 to 8 digits. The 8 bytes from cell.data must be readable. */
static inline bool lf_short_whole(lf_span cell, int32_t *value)
{
    uint64_t digits = lf_load_digits(cell);
    *value = lf_join_digits(digits);
    return (cell.size - 1 < 8) & !lf_non_digits(digits);
}

/* Fast path of lf_read_number, without a branch: NA, or up to 8 digits and point. The digits and
 * the power of ten are exact as floats, so that one division rounds correctly. The 8 bytes from
 * cell.data must be readable. */
static inline bool lf_short_decimal(lf_span cell, float *value)
{
    /* By the byte that holds the point; then for no point; then for NA, whose N is in byte 6. */
    static const float divisors[16] = {
        1e7F, 1e6F, 1e5F, 1e4F, 1e3F, 1e2F, 1e1F, 1, [15] = __builtin_nanf("")};
    const uint64_t not_available = (uint64_t)(('A' ^ '0') << 8 | ('N' ^ '0')) << 48;
    uint64_t digits = lf_load_digits(cell);
    uint64_t others = lf_non_digits(digits);
    uint64_t point = (others & (0 - others)) >> 7; /* 1 in the first such byte, else 0 */
    bool missing = (digits == not_available) & (cell.size == 2);
    uint64_t whole_part = point - (point != 0);
    uint64_t rest = digits ^ point * ('.' ^ '0');
    bool is_decimal = !(rest & point * 0xff) & (others == point << 7) & !(point >> 56);
    unsigned divisor = (unsigned)__builtin_ctzll(others | 1ULL << 63) / 8 | missing * 15U;
    *value = (float)lf_join_digits(rest + (rest & whole_part) * 0xff) / divisors[divisor];
    return (cell.size - 1 < 8) & (is_decimal | missing);
}

#endif
