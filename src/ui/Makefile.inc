libpproftui_a_SOURCES += \
	src/ui/actions.c src/ui/actions.h \
	src/ui/app.c src/ui/app.h \
	src/ui/banner.c src/ui/banner.h \
	src/ui/canvas.c src/ui/canvas.h \
	src/ui/change_columns.c src/ui/change_columns.h \
	src/ui/code.c src/ui/code.h \
	src/ui/columns.c src/ui/columns.h \
	src/ui/compare_banner.c src/ui/compare_banner.h \
	src/ui/editor.c src/ui/editor.h \
	src/ui/folds.h \
	src/ui/frame.c \
	src/ui/input.c \
	src/ui/label.c src/ui/label.h \
	src/ui/list.c src/ui/list.h \
	src/ui/picker.c src/ui/picker.h \
	src/ui/plain.c src/ui/plain.h \
	src/ui/run.c src/ui/run.h \
	src/ui/scene.c src/ui/scene.h \
	src/ui/search.c src/ui/search.h \
	src/ui/side_pane.c src/ui/side_pane.h \
	src/ui/terminal.c src/ui/terminal.h \
	src/ui/theme.c src/ui/theme.h \
	src/ui/typeahead.c src/ui/typeahead.h \
	src/ui/user_files.c src/ui/user_files.h \
	src/ui/watch_columns.c src/ui/watch_columns.h \
	src/ui/views/branches.c src/ui/views/branches.h \
	src/ui/views/calls.c \
	src/ui/views/compare.c \
	src/ui/views/events.c \
	src/ui/views/flame.c \
	src/ui/views/flame_layout.c src/ui/views/flame_layout.h \
	src/ui/views/flame_paint.c src/ui/views/flame_paint.h \
	src/ui/views/help.c \
	src/ui/views/instructions.c \
	src/ui/views/log.c \
	src/ui/views/source.c \
	src/ui/views/source_rows.c src/ui/views/source_rows.h \
	src/ui/views/stacks.c \
	src/ui/views/stats.c \
	src/ui/views/tags.c \
	src/ui/views/top.c \
	src/ui/views/tree.c \
	src/ui/views/view.c src/ui/views/view.h \
	src/ui/views/why.c
