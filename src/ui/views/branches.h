/* What Tree and Flame share: a call tree with a cursor that finds its place again after a change. */
#ifndef UI_VIEWS_BRANCHES_H
#define UI_VIEWS_BRANCHES_H

#include "analysis/calltree_search.h"
#include "ui/views/view.h"

/* Replaces the tree with one of the scene. */
bool branches_bind(struct calltree *tree, struct scene *scene, struct error *err);
/* The branch for the scene's selection: the one at `previous` if that still is it. NONE if the tree lacks it.
 */
uint32_t branches_find_selection(struct calltree *tree, const struct scene *scene,
                                 const tree_address *previous);
/* The branch that a search moves to, or NONE. */
uint32_t branches_find_match(struct calltree *tree, const struct scene *scene, uint32_t from, int step);
void branches_select(const struct calltree *tree, const struct scene *scene, uint32_t index,
                     struct view_selection *selection);

#endif
