libpproftui_a_SOURCES += \
	src/query/cache.c src/query/cache.h \
	src/query/frames.c src/query/frames.h \
	src/query/label_filter.c src/query/label_filter.h \
	src/query/name_filter.c src/query/name_filter.h \
	src/query/nodes.c src/query/nodes.h \
	src/query/option.c src/query/option.h \
	src/query/package_pattern.c src/query/package_pattern.h \
	src/query/query.c src/query/query.h \
	src/query/ranking.c src/query/ranking.h \
	src/query/result.c src/query/result.h \
	src/query/rows.c src/query/rows.h \
	src/query/subject.c src/query/subject.h \
	src/query/tag_frames.c src/query/tag_frames.h \
	src/query/identity/census.c src/query/identity/census.h \
	src/query/identity/closures.c src/query/identity/closures.h \
	src/query/identity/identity.c src/query/identity/identity.h \
	src/query/identity/pairing.c src/query/identity/pairing.h
