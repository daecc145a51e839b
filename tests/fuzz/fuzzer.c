/* libFuzzer's entry. FUZZ_TARGET names the target. */
#include "targets.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    const char *target = getenv("FUZZ_TARGET");

    fuzz_one(target ? target : "", bytes, size);
    return 0;
}
