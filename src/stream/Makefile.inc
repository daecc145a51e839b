libpproftui_a_SOURCES += \
	src/stream/gzip.c src/stream/gzip.h \
	src/stream/gzip_fast.c src/stream/gzip_fast.h \
	src/stream/json.c src/stream/json.h \
	src/stream/json_parser.c src/stream/json_parser.h \
	src/stream/json_routes.c src/stream/json_routes.h \
	src/stream/json_skim.c src/stream/json_skim.h \
	src/stream/libarchive.c src/stream/libarchive.h \
	src/stream/limits.c src/stream/limits.h \
	src/stream/lines.c src/stream/lines.h \
	src/stream/members.c src/stream/members.h \
	src/stream/packing.c src/stream/packing.h \
	src/stream/read_ahead.c src/stream/read_ahead.h \
	src/stream/stream.c src/stream/stream.h
