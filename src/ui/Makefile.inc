libpproftui_a_SOURCES += \
	src/ui/actions.c src/ui/actions.h \
	src/ui/app.c src/ui/app.h \
	src/ui/bookmarks.c src/ui/bookmarks.h \
	src/ui/frame.c \
	src/ui/input.c \
	src/ui/picker.c src/ui/picker.h \
	src/ui/plain.c src/ui/plain.h \
	src/ui/recording.c src/ui/recording.h \
	src/ui/run.c src/ui/run.h \
	src/ui/side_pane.c src/ui/side_pane.h \
	src/ui/terminal/canvas.c src/ui/terminal/canvas.h \
	src/ui/terminal/editor.c src/ui/terminal/editor.h \
	src/ui/terminal/terminal.c src/ui/terminal/terminal.h \
	src/ui/terminal/theme.c src/ui/terminal/theme.h \
	src/ui/terminal/typeahead.c src/ui/terminal/typeahead.h \
	src/ui/terminal/user_files.c src/ui/terminal/user_files.h \
	src/ui/views/branches.c src/ui/views/branches.h \
	src/ui/views/calls.c \
	src/ui/views/compare.c \
	src/ui/views/events.c \
	src/ui/views/findings.c \
	src/ui/views/help.c \
	src/ui/views/inputs.c \
	src/ui/views/instructions.c \
	src/ui/views/locks.c \
	src/ui/views/log.c \
	src/ui/views/source.c \
	src/ui/views/source_rows.c src/ui/views/source_rows.h \
	src/ui/views/stats.c \
	src/ui/views/tags.c \
	src/ui/views/top.c \
	src/ui/views/tree.c \
	src/ui/views/view.c src/ui/views/view.h \
	src/ui/views/why.c \
	src/ui/views/flame/flame.c \
	src/ui/views/flame/layout.c src/ui/views/flame/layout.h \
	src/ui/views/flame/paint.c src/ui/views/flame/paint.h \
	src/ui/views/stacks/distinctions.c src/ui/views/stacks/distinctions.h \
	src/ui/views/stacks/rows.c \
	src/ui/views/stacks/stacks.c src/ui/views/stacks/stacks.h \
	src/ui/views/timeline/draw.c \
	src/ui/views/timeline/state.c src/ui/views/timeline/state.h \
	src/ui/views/timeline/timeline.c \
	src/ui/widgets/banner.c src/ui/widgets/banner.h \
	src/ui/widgets/change_columns.c src/ui/widgets/change_columns.h \
	src/ui/widgets/code.c src/ui/widgets/code.h \
	src/ui/widgets/columns.c src/ui/widgets/columns.h \
	src/ui/widgets/compare_banner.c src/ui/widgets/compare_banner.h \
	src/ui/widgets/folds.h \
	src/ui/widgets/found.c src/ui/widgets/found.h \
	src/ui/widgets/hints.h \
	src/ui/widgets/label.c src/ui/widgets/label.h \
	src/ui/widgets/list.c src/ui/widgets/list.h \
	src/ui/widgets/numbers.c src/ui/widgets/numbers.h \
	src/ui/widgets/parts.c src/ui/widgets/parts.h \
	src/ui/widgets/scene.c src/ui/widgets/scene.h \
	src/ui/widgets/search.c src/ui/widgets/search.h \
	src/ui/widgets/strip.c src/ui/widgets/strip.h \
	src/ui/widgets/watch_state.c src/ui/widgets/watch_state.h
