/* What tells a stack from others that go by the same name. */
#ifndef UI_VIEWS_STACKS_DISTINCTIONS_H
#define UI_VIEWS_STACKS_DISTINCTIONS_H

#include "analysis/paths.h"

#define MOST_MARKS 3

struct distinction {
    uint32_t marks[MOST_MARKS]; /* frames that its namesakes lack, counting from the leaf; the best first */
    size_t count;
    bool needs_depth; /* some namesake would get the same marks */
    bool needs_rank;  /* and is as deep */
};

/* `namesakes` are paths, and may include this one. Of equally good frames, it takes the nearest to `named`.
 */
struct distinction distinction_find(const struct paths *paths, uint32_t path, uint32_t named,
                                    const uint32_t *namesakes, size_t count, size_t most_marks);

#endif
