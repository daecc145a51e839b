/* The text that passes between us and a Go test program. */
#ifndef RECORD_GO_OUTPUT_H
#define RECORD_GO_OUTPUT_H

#include "profile/benchmarks.h"

/* The results in what -test.v printed, among whatever the benchmarks print themselves. */
benchmark_list go_output_results(const char *output, size_t size);
/* A new string: the pattern for -test.bench that picks this benchmark or sub-benchmark. */
char *go_output_pattern(const char *name);

#endif
