/* gzip, through zlib. */
#ifndef INPUT_GZIP_H
#define INPUT_GZIP_H

#include "input/stream.h"

bool gzip_detect(const struct stream *stream);
/* From now on the stream gives the inflated bytes. Concatenated members are one stream. */
void gzip_wrap(struct stream *stream);

#endif
