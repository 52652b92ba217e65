#include "read/text/decimal.h"

#include "base/memory.h"
#include "base/words.h"
#include "read/text/blocks.h"

#include <float.h>
#include <math.h>

#define DECLINED (-1.0F)
#define POINT ('.' ^ '0')
/* The cell "NA", as lf_load_digits gives it. */
#define NOT_AVAILABLE ((uint64_t)(('A' ^ '0') << 8 | ('N' ^ '0')) << 48)

static float convert_one(lf_span cell)
{
    /* Indexed by the byte that holds the point. The last entry is for a number without one. */
    static const float divisors[] = {1e7F, 1e6F, 1e5F, 1e4F, 1e3F, 1e2F, 1e1F, 1};
    uint64_t digits = lf_load_digits(cell);
    uint64_t others = lf_non_digits(digits);
    uint64_t point = (others & (0 - others)) >> 7; /* 1 in the first such byte, else 0 */
    uint64_t rest = digits ^ point * POINT;
    if (cell.size - 1 >= 8 || rest & point * 0xff || others != point << 7 || point >> 56)
        return digits == NOT_AVAILABLE && cell.size == 2 ? NAN : DECLINED;
    /* The whole part moves up a byte, over the point. */
    uint64_t whole_part = rest & (point - (point != 0));
    return (float)lf_join_digits(rest + whole_part * 0xff) /
           divisors[__builtin_ctzll(others | 1ULL << 63) / 8];
}

/* Appends the digits that start `text` to `number`, which may wrap around, and counts them. If
 * `is_long`, eight bytes are readable before the end of the text. */
static inline size_t take_digits(lf_span *text, bool is_long, uint64_t *number)
{
    static const uint32_t powers[] = {1,      10,      100,      1000,     10000,
                                      100000, 1000000, 10000000, 100000000};
    size_t count = 0;
    for (size_t taken = 8; is_long && taken == 8 && count < text->size; count += taken) {
        size_t from = LF_MIN(count + 8, text->size);
        uint64_t digits =
            lf_load_word(text->data + from - 8) >> 8 * (count + 8 - from) ^ LF_EACH_BYTE('0');
        uint64_t others = lf_non_digits(digits);
        taken = others ? (size_t)__builtin_ctzll(others) / 8 : 8;
        if (taken)
            *number = *number * powers[taken] + (uint64_t)lf_join_digits(digits << 8 * (8 - taken));
    }
    for (; !is_long && count < text->size && lf_is_digit(text->data[count]); count++)
        *number = *number * 10 + (uint64_t)(text->data[count] - '0');
    *text = lf_from(*text, count);
    return count;
}

bool lf_long_decimal(lf_span cell, double *value)
{
    static const double powers[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                    1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                    1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    enum { MOST_DIGITS = 19, MOST_EXPONENT_DIGITS = 2 };
    uint64_t digits = 0, exponent = 0;
    const bool is_long = cell.size >= 8;
    size_t whole = take_digits(&cell, is_long, &digits);
    size_t decimals = lf_take_prefix(&cell, ".") ? take_digits(&cell, is_long, &digits) : 0;
    if (lf_take_prefix(&cell, "e-") &&
        take_digits(&cell, false, &exponent) - 1 >= MOST_EXPONENT_DIGITS)
        return false;
    if (cell.size || !whole || whole + decimals > MOST_DIGITS || digits >> DBL_MANT_DIG ||
        decimals + exponent >= LF_COUNT(powers))
        return false;
    *value = (double)(int64_t)digits / powers[decimals + exponent];
    return true;
}

static void convert_portable(const char *bytes, const uint32_t *start, size_t count, float *values)
{
    for (size_t i = 0; i < count; i++)
        values[i] = convert_one((lf_span){bytes + start[i], start[i + 1] - start[i] - 1});
}

#ifdef __x86_64__

/* Four cells, each in 64 bits. */
typedef struct {
    __m256i digits, point, is_decimal, is_missing;
} four_cells;

/* The steps of convert_one for cells 0, 1, 4 and 5. Packing them with cells 2, 3, 6 and 7 later
 * puts all eight in order. */
LF_AVX2 static inline four_cells split_four(const char *bytes, const uint32_t *start,
                                            __m256i shifts)
{
    const __m256i zero = _mm256_setzero_si256();
    long long words[4];
    for (int i = 0; i < 4; i++)
        memcpy(&words[i], bytes + start[i + (i & 2)], sizeof *words);
    __m256i text = _mm256_set_epi64x(words[3], words[2], words[1], words[0]);
    __m256i digits = _mm256_sllv_epi64(text ^ _mm256_set1_epi8('0'), shifts);
    __m256i is_point = _mm256_cmpeq_epi8(digits, _mm256_set1_epi8(POINT));
    __m256i point = is_point & _mm256_set1_epi8(1), rest = digits & ~is_point;
    __m256i below = _mm256_add_epi64(point, ~_mm256_cmpeq_epi64(point, zero));
    __m256i faults = _mm256_subs_epu8(rest, _mm256_set1_epi8(9)) | (point & below) |
                     _mm256_srli_epi64(point, 56);
    /* GCC 8 takes no | of vectors in an initialiser. */
    return (four_cells){_mm256_or_si256(rest & ~below, _mm256_slli_epi64(rest & below, 8)), point,
                        _mm256_cmpeq_epi64(faults, zero),
                        _mm256_cmpeq_epi64(digits, _mm256_set1_epi64x((long long)NOT_AVAILABLE))};
}

/* lf_join_digits for eight cells. */
LF_AVX2 static inline __m256 join_eight(__m256i a, __m256i b)
{
    const __m256i tens = _mm256_set1_epi16(0x100 + 10), hundreds = _mm256_set1_epi32(0x10000 + 100);
    __m256i fours = _mm256_packus_epi32(_mm256_madd_epi16(_mm256_maddubs_epi16(a, tens), hundreds),
                                        _mm256_madd_epi16(_mm256_maddubs_epi16(b, tens), hundreds));
    return _mm256_cvtepi32_ps(_mm256_madd_epi16(fours, _mm256_set1_epi32(0x10000 + 10000)));
}

LF_AVX2 static inline void convert_eight(const char *bytes, const uint32_t *start, float *values)
{
    const __m256i zero = _mm256_setzero_si256();
    __m256i strides = _mm256_sub_epi32(_mm256_loadu_si256((const __m256i *)(start + 1)),
                                       _mm256_loadu_si256((const __m256i *)start));
    __m256i unused = _mm256_sub_epi32(_mm256_set1_epi32(8 + 1), strides); /* bytes of the 8 */
    __m256i shifts = _mm256_slli_epi32(unused, 3);
    four_cells a = split_four(bytes, start, _mm256_unpacklo_epi32(shifts, zero));
    four_cells b = split_four(bytes, start + 2, _mm256_unpackhi_epi32(shifts, zero));
    /* Read as digits, the point's 1 is the power of ten to divide by. */
    __m256 divisors = _mm256_max_ps(join_eight(a.point, b.point), _mm256_set1_ps(1));
    __m256 numbers = _mm256_div_ps(join_eight(a.digits, b.digits), divisors);
    __m256i is_decimal = _mm256_packs_epi32(a.is_decimal, b.is_decimal) &
                         _mm256_cmpeq_epi32(_mm256_srli_epi32(unused, 3), zero);
    __m256i is_missing = _mm256_packs_epi32(a.is_missing, b.is_missing) &
                         _mm256_cmpeq_epi32(unused, _mm256_set1_epi32(8 - 2));
    __m256 others = _mm256_blendv_ps(_mm256_set1_ps(DECLINED), _mm256_set1_ps(NAN),
                                     _mm256_castsi256_ps(is_missing));
    _mm256_storeu_ps(values, _mm256_blendv_ps(others, numbers, _mm256_castsi256_ps(is_decimal)));
}

LF_AVX2 static void convert_avx2(const char *bytes, const uint32_t *start, size_t count,
                                 float *values)
{
    if (count < 8) {
        convert_portable(bytes, start, count, values);
        return;
    }
    for (size_t next = 0; next < count; next += 8) {
        size_t first = next + 8 <= count ? next : count - 8; /* the last batch overlaps */
        convert_eight(bytes, start + first, values + first);
    }
}

#endif

lf_converter *const *lf_converters(void)
{
#ifdef __x86_64__
    static lf_converter *const with_avx2[] = {convert_avx2, convert_portable, NULL};
    if (lf_has_avx2())
        return with_avx2;
#endif
    static lf_converter *const portable[] = {convert_portable, NULL};
    return portable;
}
