libpproftui_a_SOURCES += \
	src/report/benchmarks.c src/report/benchmarks.h \
	src/report/changes.c src/report/changes.h \
	src/report/compare.c \
	src/report/findings.c src/report/findings.h \
	src/report/gate.c src/report/gate.h \
	src/report/header.c src/report/header.h \
	src/report/inputs.c src/report/inputs.h \
	src/report/locks.c src/report/locks.h \
	src/report/outline.c \
	src/report/report.h \
	src/report/settings.c src/report/settings.h \
	src/report/sheet.c src/report/sheet.h \
	src/report/slowest.c \
	src/report/stats.c src/report/stats.h \
	src/report/table.c src/report/table.h \
	src/report/timeline.c src/report/timeline.h \
	src/report/values.c src/report/values.h \
	src/report/why.c src/report/why.h \
	src/report/export/callgrind.c \
	src/report/export/encode.c src/report/export/encode.h \
	src/report/export/export.c src/report/export/export.h \
	src/report/export/folded_stacks.c \
	src/report/export/proto.c \
	src/report/export/raw.c \
	src/report/graph/callgraph.c src/report/graph/callgraph.h \
	src/report/graph/dot.c \
	src/report/graph/flamesvg.c \
	src/report/graph/graphs.h \
	src/report/graph/graphviz.c \
	src/report/graph/markup.c src/report/graph/markup.h \
	src/report/pprof/annotation.c src/report/pprof/annotation.h \
	src/report/pprof/disasm.c \
	src/report/pprof/list.c src/report/pprof/list.h \
	src/report/pprof/tags.c \
	src/report/pprof/top.c \
	src/report/pprof/traces.c \
	src/report/pprof/tree.c \
	src/report/ticket/evidence.c src/report/ticket/evidence.h \
	src/report/ticket/lines.c \
	src/report/ticket/markdown.c src/report/ticket/markdown.h \
	src/report/ticket/path.c \
	src/report/ticket/ticket.c src/report/ticket/ticket.h
