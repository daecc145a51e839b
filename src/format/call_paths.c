#include "format/call_paths.h"

#include "stream/limits.h"

uint32_t call_paths_enter(struct call_paths *paths, uint32_t caller, uint32_t location)
{
    uint32_t path = intern(&paths->steps, &(struct call_step){caller, location}, sizeof(struct call_step));

    if (path == paths->stacks.count)
        array_push(&paths->stacks, NONE);
    return path;
}

struct call_step call_paths_last_step(const struct call_paths *paths, uint32_t path)
{
    return *(const struct call_step *)intern_item(&paths->steps, path);
}

bool call_paths_stack(struct call_paths *paths, uint32_t path, struct builder *builder, uint32_t *stack,
                      struct error *err)
{
    if (path != NONE && (*stack = paths->stacks.items[path]) != NONE)
        return true;
    paths->scratch.count = 0;
    for (uint32_t at = path; at != NONE; at = call_paths_last_step(paths, at).caller)
        array_push(&paths->scratch, call_paths_last_step(paths, at).location);
    paths->frames += paths->scratch.count;
    if (paths->frames > MAX(MAX_TREE_FRAMES, paths->stacks.count * MAX_TREE_MEAN_DEPTH))
        return error_set_kind(err, ERROR_UNSUPPORTED,
                              "the call tree is too deep: its stacks pass the limit of %zu million frames, "
                              "and of %d for each node",
                              MAX_TREE_FRAMES / 1000000, MAX_TREE_MEAN_DEPTH);
    *stack = builder_stack(builder, paths->scratch.items, paths->scratch.count);
    if (path != NONE)
        paths->stacks.items[path] = *stack;
    return true;
}

void call_paths_free(struct call_paths *paths)
{
    intern_free(&paths->steps);
    array_free(&paths->stacks);
    array_free(&paths->scratch);
}
