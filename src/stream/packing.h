/* zstd, lz4, xz and bzip2, as a layer on a stream. */
#ifndef STREAM_PACKING_H
#define STREAM_PACKING_H

#include "stream/stream.h"

bool archive_detect(const struct stream *stream);
/* From now on the stream, which archive_detect accepted, gives the unpacked bytes. */
bool archive_wrap(struct stream *stream, struct error *err);

#endif
