/* The state of the Stacks view: stacks.c keeps it, and rows.c draws it. */
#ifndef UI_VIEWS_STACKS_STACKS_H
#define UI_VIEWS_STACKS_STACKS_H

#include "ui/views/stacks/distinctions.h"
#include "ui/views/view.h"
#include "ui/widgets/folds.h"

struct stack_row {
    uint32_t path;
    uint32_t frame; /* counting from the leaf; NONE in the row that stands for the stack */
};

/* What is worked out for a stack once it is on screen. */
struct stack_facts {
    uint32_t sample; /* the row of the result that gives its lines */
    uint32_t state;  /* of its goroutines; NONE if unknown */
    bool other_states;
    int64_t minutes;
    size_t most_marks, rank; /* the distinction's; and from 1, among its namesakes */
    struct distinction distinction;
};

/* A goroutine of a stack that is in a cycle. Both are NONE if there is none. */
struct deadlocked {
    uint32_t row;
    uint32_t holding; /* the frame that has the mutex, counting from the leaf; NONE if it is hidden */
};

struct stacks {
    const struct paths *paths;
    index_list order;
    ARRAY(struct stack_row) rows;
    bool *open;                    /* for each path */
    uint32_t *names;               /* likewise: its own frame and its leaf, as one number */
    struct deadlocked *deadlocked; /* likewise */
    uint64_t *label_keys;          /* for each node */
    struct interner seen;          /* paths, numbered like the facts */
    ARRAY(struct stack_facts) facts;
    struct folds folds;
    int64_t largest;
    bool of_events;
    bool of_goroutines; /* and with no base, so that a row can be a sentence */
};

struct stack_place {
    const char *file; /* NULL if unknown */
    int32_t line;
};

/* The frame that a row goes by, counting from the leaf. */
uint32_t stacks_frame_of(const struct stacks *stacks, struct stack_row row);
/* Where the stack's heaviest sample is in that frame. The node of a whole function does not know. */
struct stack_place stacks_place_of(struct stacks *stacks, struct stack_row row);
void stacks_draw(struct view *view, struct scene *scene, struct area area);

static inline uint32_t stacks_node_at(const struct stacks *stacks, uint32_t path, uint32_t from_leaf)
{
    return paths_nodes(stacks->paths, path)[paths_depth(stacks->paths, path) - 1 - from_leaf];
}

static inline uint32_t stacks_node_of(const struct stacks *stacks, struct stack_row row)
{
    return stacks_node_at(stacks, row.path, stacks_frame_of(stacks, row));
}

#endif
