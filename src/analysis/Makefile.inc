libpproftui_a_SOURCES += \
	src/analysis/assembly.c src/analysis/assembly.h \
	src/analysis/bursts.c src/analysis/bursts.h \
	src/analysis/calltree.c src/analysis/calltree.h \
	src/analysis/calltree_bundles.c src/analysis/calltree_bundles.h \
	src/analysis/calltree_rows.c src/analysis/calltree_rows.h \
	src/analysis/calltree_search.c src/analysis/calltree_search.h \
	src/analysis/chart.c src/analysis/chart.h \
	src/analysis/edges.c src/analysis/edges.h \
	src/analysis/extract.c src/analysis/extract.h \
	src/analysis/locks.h \
	src/analysis/misfit.c src/analysis/misfit.h \
	src/analysis/neighbours.c src/analysis/neighbours.h \
	src/analysis/paths.c src/analysis/paths.h \
	src/analysis/route.c src/analysis/route.h \
	src/analysis/routines.c src/analysis/routines.h \
	src/analysis/shape.c src/analysis/shape.h \
	src/analysis/stats.c src/analysis/stats.h \
	src/analysis/surges.c src/analysis/surges.h \
	src/analysis/tags.c src/analysis/tags.h \
	src/analysis/timeline.c src/analysis/timeline.h \
	src/analysis/wrappers.c src/analysis/wrappers.h \
	src/analysis/locks/dump.c src/analysis/locks/dump.h \
	src/analysis/locks/go_source.c src/analysis/locks/go_source.h \
	src/analysis/locks/holders.c \
	src/analysis/locks/locks.c \
	src/analysis/locks/mutexes.c src/analysis/locks/mutexes.h
