libpproftui_a_SOURCES += \
	src/source/choices.c src/source/choices.h \
	src/source/expand.c src/source/expand.h \
	src/source/file_queue.c src/source/file_queue.h \
	src/source/kinds.c src/source/kinds.h \
	src/source/load.c src/source/load.h \
	src/source/load_bundles.c \
	src/source/load_commands.c \
	src/source/load_files.c \
	src/source/load_folders.c \
	src/source/load_remote.c \
	src/source/load_urls.c \
	src/source/loader.h \
	src/source/part_sets.c src/source/part_sets.h \
	src/source/source.c src/source/source.h \
	src/source/sources.c \
	src/source/bundle/bundle.c src/source/bundle/bundle.h \
	src/source/bundle/entry.c src/source/bundle/entry.h \
	src/source/bundle/offer.c src/source/bundle/offer.h \
	src/source/bundle/passes.c src/source/bundle/passes.h \
	src/source/bundle/selection.c src/source/bundle/selection.h \
	src/source/bundle/source.c src/source/bundle/source.h \
	src/source/http/fetch.c src/source/http/fetch.h \
	src/source/http/http.c src/source/http/http.h \
	src/source/http/index.c \
	src/source/http/redact.c \
	src/source/http/save.c \
	src/source/http/url.c src/source/http/url.h \
	src/source/remote/mirror.c src/source/remote/mirror.h \
	src/source/remote/ssh.c src/source/remote/ssh.h \
	src/source/server/address.c src/source/server/address.h \
	src/source/server/api.h \
	src/source/server/call.c \
	src/source/server/course.c src/source/server/course.h \
	src/source/server/grpc_web.c src/source/server/grpc_web.h \
	src/source/server/load_servers.c \
	src/source/server/merged.c src/source/server/merged.h \
	src/source/server/message.c \
	src/source/server/offer.c src/source/server/offer.h \
	src/source/server/parca.c \
	src/source/server/pyroscope.c \
	src/source/server/selector.c src/source/server/selector.h \
	src/source/server/times.c src/source/server/times.h
