libpproftui_a_SOURCES += \
	src/base/child.c src/base/child.h \
	src/base/error.c src/base/error.h \
	src/base/file_set.c src/base/file_set.h \
	src/base/folders.c src/base/folders.h \
	src/base/intern.c src/base/intern.h \
	src/base/library.c src/base/library.h \
	src/base/memory.c src/base/memory.h \
	src/base/output.c src/base/output.h \
	src/base/path.c src/base/path.h \
	src/base/pattern.c src/base/pattern.h \
	src/base/process.c src/base/process.h \
	src/base/progress.c src/base/progress.h \
	src/base/signals.c src/base/signals.h \
	src/base/statistics.c src/base/statistics.h \
	src/base/text.c src/base/text.h \
	src/base/thread.c src/base/thread.h \
	src/base/units.c src/base/units.h
