libpproftui_a_SOURCES += \
	src/findings/changes.c \
	src/findings/course.c \
	src/findings/doubts.c \
	src/findings/evidence.c src/findings/evidence.h \
	src/findings/finding.c src/findings/finding.h \
	src/findings/findings.c src/findings/findings.h \
	src/findings/frame_names.c src/findings/frame_names.h \
	src/findings/hangs.c \
	src/findings/runtime.c \
	src/findings/waste.c src/findings/waste.h \
	src/findings/waste_patterns.c src/findings/waste_patterns.h
