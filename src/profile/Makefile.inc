libpproftui_a_SOURCES += \
	src/profile/axis.c src/profile/axis.h \
	src/profile/benchmarks.c src/profile/benchmarks.h \
	src/profile/builder.c src/profile/builder.h \
	src/profile/events.c src/profile/events.h \
	src/profile/goroutines.h \
	src/profile/meaning.c src/profile/meaning.h \
	src/profile/merge.c src/profile/merge.h \
	src/profile/profile.c src/profile/profile.h \
	src/profile/series.c src/profile/series.h \
	src/profile/singles.c src/profile/singles.h \
	src/profile/time.c src/profile/time.h
