#include "ui/views/view.h"

static bool bind_findings(struct view *view, struct scene *scene, struct error *err)
{
    return true;
}

static void draw_findings(struct view *view, struct scene *scene, struct area area)
{
}

const struct view_ops findings_view = {
    .name = "Findings", .under_tab = VIEW_FINDINGS, .bind = bind_findings, .draw = draw_findings};
