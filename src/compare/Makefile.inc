libpproftui_a_SOURCES += \
	src/compare/blame.c src/compare/blame.h \
	src/compare/causes.c src/compare/causes.h \
	src/compare/chains.c src/compare/chains.h \
	src/compare/climb.c src/compare/climb.h \
	src/compare/comparison.c src/compare/comparison.h \
	src/compare/fleet.c src/compare/fleet.h \
	src/compare/inquiry.c src/compare/inquiry.h \
	src/compare/length.c src/compare/length.h \
	src/compare/moves.c src/compare/moves.h \
	src/compare/outliers.c src/compare/outliers.h \
	src/compare/renames.c src/compare/renames.h \
	src/compare/runs.c src/compare/runs.h \
	src/compare/scaling.c src/compare/scaling.h \
	src/compare/survey.c src/compare/survey.h
