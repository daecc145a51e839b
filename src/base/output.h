/* An output file that takes the place of an old one only once it is complete. */
#ifndef BASE_OUTPUT_H
#define BASE_OUTPUT_H

#include <stdio.h>
#include <sys/types.h>

#include "base/error.h"

struct output {
    FILE *file;
    char *path;
    char *temporary; /* NULL when writing straight to a device, a pipe or the end of a file */
    off_t old_size;  /* of a file that is appended to; otherwise 0 */
};

bool output_open(struct output *output, const char *path, struct error *err);
/* Appends to a regular file that is not empty. A failure takes back what was added. */
bool output_open_at_end(struct output *output, const char *path, struct error *err);
/* A new file in the working folder: profile001.EXTENSION, or the next number that is free. */
bool output_open_fresh(struct output *output, const char *extension, struct error *err);
/* Each of these closes the output. */
bool output_commit(struct output *output, struct error *err);
void output_discard(struct output *output);

#endif
