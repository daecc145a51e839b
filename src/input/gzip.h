/* gzip, through zlib. */
#ifndef INPUT_GZIP_H
#define INPUT_GZIP_H

#include "input/stream.h"

bool gzip_detect(const struct stream *stream);
/* From now on the stream gives the inflated bytes. Concatenated members are one stream. */
void gzip_wrap(struct stream *stream);
/* Writes the bytes, compressed or as they are, and closes the file. A failure sets errno. */
bool gzip_write_file(int file, const char *bytes, size_t size, bool compress);

#endif
