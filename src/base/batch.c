#include "base/batch.h"

#include "base/text.h"

#include <stdlib.h>

size_t lf_batch_bytes(size_t usual)
{
    enum { SMALLEST = 64 };
    const char *text = getenv("LOOPFOLD_BATCH_BYTES");
    double lowered;
    if (!text || !lf_to_number(text, &lowered) || lowered >= (double)usual)
        return usual;
    return lowered < SMALLEST ? SMALLEST : (size_t)lowered;
}
