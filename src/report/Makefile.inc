libpproftui_a_SOURCES += \
	src/report/annotation.c src/report/annotation.h \
	src/report/callgraph.c src/report/callgraph.h \
	src/report/callgrind.c \
	src/report/changes.c src/report/changes.h \
	src/report/compare.c \
	src/report/disasm.c \
	src/report/dot.c \
	src/report/encode.c src/report/encode.h \
	src/report/export.c src/report/export.h \
	src/report/flamesvg.c \
	src/report/folded_stacks.c \
	src/report/gate.c src/report/gate.h \
	src/report/graphs.h \
	src/report/graphviz.c \
	src/report/header.c src/report/header.h \
	src/report/list.c \
	src/report/markup.c src/report/markup.h \
	src/report/outline.c \
	src/report/proto.c \
	src/report/raw.c \
	src/report/report.h \
	src/report/settings.c src/report/settings.h \
	src/report/sheet.c src/report/sheet.h \
	src/report/slowest.c \
	src/report/stats.c src/report/stats.h \
	src/report/table.c src/report/table.h \
	src/report/tags.c \
	src/report/top.c \
	src/report/traces.c \
	src/report/tree.c \
	src/report/values.c src/report/values.h \
	src/report/why.c src/report/why.h
