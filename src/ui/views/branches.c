#include "ui/views/branches.h"

#include "analysis/route.h"
#include "ui/widgets/columns.h"

bool branches_bind(struct calltree *tree, struct scene *scene, struct error *err)
{
    calltree_free(tree);
    return calltree_init(tree, scene->result, scene->settings.invert, &scene->session->progress, err);
}

uint32_t branches_find_selection(struct calltree *tree, const struct scene *scene,
                                 const tree_address *previous)
{
    uint32_t node = scene_selected_node(scene);
    uint32_t routed = route_follow(tree, scene->opening ? scene->opening->at : NULL);
    uint32_t index = routed == NONE ? calltree_resolve(tree, previous) : routed;

    if (node == NONE)
        return index == TREE_ROOT ? NONE : index;
    return calltree_at(tree, index)->node == node ? index : calltree_find_node(tree, node);
}

uint32_t branches_find_match(struct calltree *tree, const struct scene *scene, uint32_t from, int step)
{
    uint32_t here = calltree_at(tree, from)->node, heaviest = search_heaviest(&scene->search, scene->result);

    if (step)
        return calltree_next_marked(tree, from, scene->search.nodes, step < 0);
    if (here != NONE && scene->search.nodes[here])
        return from;
    return heaviest == NONE ? NONE : calltree_find_node(tree, heaviest);
}

void branches_select(const struct calltree *tree, const struct scene *scene, uint32_t index,
                     struct view_selection *selection)
{
    const struct branch *branch = calltree_at(tree, index);
    struct short_text here = columns_summary(scene, branch->cum);

    selection->tree = tree;
    selection->branch = index;
    if (branch->node == NONE) {
        snprintf(selection->detail, sizeof selection->detail, "all samples: %s", here.text);
        return;
    }
    view_select_node(scene, branch->node, selection);
    snprintf(selection->detail, sizeof selection->detail, "%s here, %s in all", here.text,
             columns_brief(scene, node_amount(scene->result, branch->node, true)).text);
}
