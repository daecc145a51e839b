libpproftui_a_SOURCES += \
	src/compare/causes.c src/compare/causes.h \
	src/compare/comparison.c src/compare/comparison.h \
	src/compare/length.c src/compare/length.h \
	src/compare/owner.h \
	src/compare/runs.c src/compare/runs.h \
	src/compare/scaling.c src/compare/scaling.h
