libpproftui_a_SOURCES += \
	src/record/commands.c \
	src/record/git.c src/record/git.h \
	src/record/go_bench.c \
	src/record/go_build.c src/record/go_build.h \
	src/record/go_output.c src/record/go_output.h \
	src/record/go_run.c src/record/go_run.h \
	src/record/job.c src/record/job.h \
	src/record/record.c src/record/record.h \
	src/record/stopping.c src/record/stopping.h \
	src/record/trees.c src/record/trees.h
