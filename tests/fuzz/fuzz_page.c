/* HTML pages: tags, entities and tooltips. */
#include "check.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    read_file("<!DOCTYPE html><title>OV - exec - Loops</title>",
              (lf_span){(const char *)data, size});
    return 0;
}
