/* What no input may pass, whatever its format. Each is far above real use, and listed in doc/formats.md. */
#ifndef STREAM_LIMITS_H
#define STREAM_LIMITS_H

#include "base/error.h"
#include "profile/profile.h"

#define DEFAULT_MAX_INPUT ((size_t)2 << 30)
/* A line of text or a protobuf field, which must be in memory whole. */
#define MAX_RECORD_SIZE ((size_t)64 << 20)
/* The memory of what is kept whole of a JSON document. */
#define MAX_JSON_VALUE ((size_t)512 << 20)
#define MAX_JSON_DEPTH 2048
#define MAX_NAME_LENGTH ((size_t)1 << 20)
#define MAX_STACK_DEPTH 2000000
/* The stacks of a format that is a tree may pass one of these two. */
#define MAX_TREE_FRAMES ((size_t)10 * 1000 * 1000)
#define MAX_TREE_MEAN_DEPTH 500
/* Samples that keep a time of their own in these formats, besides one for each stack. */
#define MAX_STRETCHES 2000000
#define MAX_SAMPLE_TYPES 4096
/* A download of a .gz file is often compressed once more in transit. */
#define MAX_LAYERS 4
/* Of a tar or zip archive, folders included. */
#define MAX_MEMBERS 200000
#define MAX_MEMBER_NAME 1024

/* Judges what a reader has made of an input. */
bool limits_check(const struct profile *profile, size_t max_input, struct error *err);

#endif
