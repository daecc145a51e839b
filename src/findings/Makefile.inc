libpproftui_a_SOURCES += \
	src/findings/changes.c \
	src/findings/course.c \
	src/findings/doubts.c \
	src/findings/finding.c src/findings/finding.h \
	src/findings/findings.c src/findings/findings.h \
	src/findings/runtime.c \
	src/findings/waste.c
