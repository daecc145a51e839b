/*
 * gzip through ISA-L, at twice zlib's speed. It meets damage at other places than zlib, and cannot name it.
 * So it serves only those who can read the input again, and what it gave counts only if it reached a sound
 * end.
 */
#ifndef STREAM_GZIP_FAST_H
#define STREAM_GZIP_FAST_H

#include "stream/stream.h"

/* As gzip_wrap, for a stream that has `is_unproven`. False, with nothing changed, without ISA-L. */
bool gzip_fast_wrap(struct stream *stream);

#endif
