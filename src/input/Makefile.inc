libpproftui_a_SOURCES += \
	src/input/call_paths.c src/input/call_paths.h \
	src/input/choices.c src/input/choices.h \
	src/input/cpuprofile.c \
	src/input/expand.c src/input/expand.h \
	src/input/fetch.c src/input/fetch.h \
	src/input/fetch_index.c \
	src/input/fetch_redact.c \
	src/input/fetch_save.c \
	src/input/file_queue.c src/input/file_queue.h \
	src/input/folded.c \
	src/input/go_dump.c \
	src/input/go_syntax.c src/input/go_syntax.h \
	src/input/go_text.c \
	src/input/gzip.c src/input/gzip.h \
	src/input/heap_sampling.h \
	src/input/http.c src/input/http.h \
	src/input/json.c src/input/json.h \
	src/input/json_formats.c src/input/json_formats.h \
	src/input/kinds.c src/input/kinds.h \
	src/input/limits.c src/input/limits.h \
	src/input/lines.c src/input/lines.h \
	src/input/load.c src/input/load.h \
	src/input/load_bundles.c \
	src/input/load_files.c \
	src/input/load_urls.c \
	src/input/loader.h \
	src/input/packed_ids.c src/input/packed_ids.h \
	src/input/part_sets.c src/input/part_sets.h \
	src/input/perf_data.c \
	src/input/perf_line.c src/input/perf_line.h \
	src/input/perf_script.c \
	src/input/pprof.c \
	src/input/pprof_file.c src/input/pprof_file.h \
	src/input/pprof_samples.c src/input/pprof_samples.h \
	src/input/read_ahead.c src/input/read_ahead.h \
	src/input/reader.c src/input/reader.h \
	src/input/sources.c \
	src/input/speedscope.c \
	src/input/stream.c src/input/stream.h \
	src/input/text_reading.c src/input/text_reading.h \
	src/input/url.c src/input/url.h \
	src/input/wire.h \
	src/input/archive/members.c src/input/archive/members.h \
	src/input/archive/packing.c src/input/archive/packing.h \
	src/input/bundle/bundle.c src/input/bundle/bundle.h \
	src/input/bundle/entry.c src/input/bundle/entry.h \
	src/input/bundle/offer.c src/input/bundle/offer.h \
	src/input/bundle/passes.c src/input/bundle/passes.h \
	src/input/bundle/selection.c src/input/bundle/selection.h \
	src/input/bundle/source.c src/input/bundle/source.h \
	src/input/bundle/triage.c src/input/bundle/triage.h \
	src/input/go_trace/event.c src/input/go_trace/event.h \
	src/input/go_trace/generation.c src/input/go_trace/generation.h \
	src/input/go_trace/order.c src/input/go_trace/order.h \
	src/input/go_trace/tables.c src/input/go_trace/tables.h \
	src/input/go_trace/threads.c src/input/go_trace/threads.h \
	src/input/go_trace/trace.c \
	src/input/go_trace/waits.c src/input/go_trace/waits.h \
	src/input/legacy/contention.c \
	src/input/legacy/cpu.c \
	src/input/legacy/heap_counts.c src/input/legacy/heap_counts.h \
	src/input/legacy/java.c \
	src/input/legacy/java_symbols.c src/input/legacy/java_symbols.h \
	src/input/legacy/jemalloc.c \
	src/input/legacy/memory_map.c src/input/legacy/memory_map.h \
	src/input/legacy/own_frames.h \
	src/input/legacy/records.c src/input/legacy/records.h \
	src/input/legacy/syntax.c src/input/legacy/syntax.h \
	src/input/legacy/tcmalloc.c \
	src/input/legacy/threads.c \
	src/input/request_log/batch.c src/input/request_log/batch.h \
	src/input/request_log/request.c src/input/request_log/request.h \
	src/input/request_log/request_log.c \
	src/input/request_log/scalars.c src/input/request_log/scalars.h \
	src/input/request_log/search.c src/input/request_log/search.h \
	src/input/strace/ancestry.c src/input/strace/ancestry.h \
	src/input/strace/arguments.c src/input/strace/arguments.h \
	src/input/strace/calls.c src/input/strace/calls.h \
	src/input/strace/detect.c src/input/strace/detect.h \
	src/input/strace/line.c src/input/strace/line.h \
	src/input/strace/parts.c src/input/strace/parts.h \
	src/input/strace/samples.c src/input/strace/samples.h \
	src/input/strace/strace.c \
	src/input/strace/tasks.c src/input/strace/tasks.h
