/* gzip, through zlib. */
#ifndef STREAM_GZIP_H
#define STREAM_GZIP_H

#include <stdio.h>

#include "stream/stream.h"

bool gzip_detect(const struct stream *stream);
/* From now on the stream gives the inflated bytes. Concatenated members are one stream. */
void gzip_wrap(struct stream *stream);
/* Writes the bytes, compressed or as they are, and closes the file. A failure sets errno. */
bool gzip_write_file(int file, const char *bytes, size_t size, bool compress);

/* Compresses into a file that stays the caller's. A failure to write shows in ferror. */
struct gzip_writer *gzip_writer_open(FILE *out);
void gzip_writer_add(struct gzip_writer *writer, const uint8_t *bytes, size_t size);
void gzip_writer_close(struct gzip_writer *writer);

#endif
