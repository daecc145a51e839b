/* One row for each view of the UI, in the order of the tabs: its id, and the `view_ops` that its file
 * defines. */
#ifndef COMMAND_VIEW_ID_H
#define COMMAND_VIEW_ID_H

/* clang-format off */
#define EACH_VIEW(ROW) \
    ROW(VIEW_TOP, top_view) \
    ROW(VIEW_COMPARE, compare_view) \
    ROW(VIEW_TREE, tree_view) \
    ROW(VIEW_FLAME, flame_view) \
    ROW(VIEW_CALLS, calls_view) \
    ROW(VIEW_SOURCE, source_view) \
    ROW(VIEW_INSTRUCTIONS, instructions_view) \
    ROW(VIEW_STACKS, stacks_view) \
    ROW(VIEW_TAGS, tags_view) \
    ROW(VIEW_LOG, log_view) \
    ROW(VIEW_STATS, stats_view) \
    ROW(VIEW_EVENTS, events_view) \
    ROW(VIEW_LOCKS, locks_view) \
    ROW(VIEW_WHY, why_view) \
    ROW(VIEW_TIMELINE, timeline_view) \
    ROW(VIEW_INPUTS, inputs_view) \
    ROW(VIEW_FINDINGS, findings_view) \
    ROW(VIEW_HELP, help_view)
/* clang-format on */

#define VIEW_ID(id, ops) id,
enum view_id { VIEW_NONE, EACH_VIEW(VIEW_ID) VIEW_END };
#undef VIEW_ID

#endif
