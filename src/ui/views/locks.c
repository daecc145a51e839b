#include "ui/views/view.h"

static bool bind_locks(struct view *view, struct scene *scene, struct error *err)
{
    return true;
}

static void draw_locks(struct view *view, struct scene *scene, struct area area)
{
}

const struct view_ops locks_view = {
    .name = "Locks", .key = 'L', .needs_dump = true, .bind = bind_locks, .draw = draw_locks};
