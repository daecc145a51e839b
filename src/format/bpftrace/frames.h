/* The lines of bpftrace's stacks, in any of its stack modes. */
#ifndef FORMAT_BPFTRACE_FRAMES_H
#define FORMAT_BPFTRACE_FRAMES_H

#include "profile/builder.h"

/* Starts as zeros, but for the builder. */
struct bpftrace_frames {
    struct builder *builder;
    struct interner lines;   /* trimmed */
    struct interner objects; /* strings, numbered like the mappings */
    struct interner located; /* a line, and whether it is of the kernel */
    index_list locations;    /* for each of those */
    size_t nameless;         /* of those */
};

/* Whether a line within a key is a frame, rather than a message that came in between. */
bool bpftrace_is_frame(const char *line);
/* 1 if only stacks of the kernel have such a line, -1 if only those of programs do, or else 0. */
int bpftrace_frames_side(const struct bpftrace_frames *frames, uint32_t line);
uint32_t bpftrace_frames_locate(struct bpftrace_frames *frames, uint32_t line, bool is_kernel);
void bpftrace_frames_free(struct bpftrace_frames *frames);

#endif
