/* The fuzz targets: "prompt", "flags", and each reader by its name in lower case, with - for other marks. */
#ifndef TESTS_FUZZ_TARGETS_H
#define TESTS_FUZZ_TARGETS_H

#include "base/memory.h"

/* Aborts if there is no such target. True if the input was accepted, or for the prompt its last line. */
bool fuzz_one(const char *target, const uint8_t *bytes, size_t size);

#endif
