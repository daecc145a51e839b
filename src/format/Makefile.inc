libpproftui_a_SOURCES += \
	src/format/call_paths.c src/format/call_paths.h \
	src/format/foreign.c src/format/foreign.h \
	src/format/heap_sampling.h \
	src/format/json_formats.c src/format/json_formats.h \
	src/format/log_wrapping.c src/format/log_wrapping.h \
	src/format/number_list.c src/format/number_list.h \
	src/format/other_profilers.c src/format/other_profilers.h \
	src/format/reader.c src/format/reader.h \
	src/format/stretches.c src/format/stretches.h \
	src/format/text_reading.c src/format/text_reading.h \
	src/format/wire.h \
	src/format/bpftrace/bpftrace.c \
	src/format/bpftrace/frames.c src/format/bpftrace/frames.h \
	src/format/bpftrace/maps.c src/format/bpftrace/maps.h \
	src/format/chrome_trace/chrome_trace.c \
	src/format/chrome_trace/event.c src/format/chrome_trace/event.h \
	src/format/chrome_trace/nesting.c src/format/chrome_trace/nesting.h \
	src/format/chrome_trace/spans.c src/format/chrome_trace/spans.h \
	src/format/chrome_trace/stretches.c src/format/chrome_trace/stretches.h \
	src/format/chrome_trace/threads.c src/format/chrome_trace/threads.h \
	src/format/chrome_trace/v8_samples.c src/format/chrome_trace/v8_samples.h \
	src/format/folded/folded.c \
	src/format/go_text/debug1.c \
	src/format/go_text/dump.c \
	src/format/go_text/dump_line.c src/format/go_text/dump_line.h \
	src/format/go_text/pointers.c src/format/go_text/pointers.h \
	src/format/go_text/snapshot.c src/format/go_text/snapshot.h \
	src/format/go_text/syntax.c src/format/go_text/syntax.h \
	src/format/go_text/traceback.c src/format/go_text/traceback.h \
	src/format/go_trace/event.c src/format/go_trace/event.h \
	src/format/go_trace/generation.c src/format/go_trace/generation.h \
	src/format/go_trace/order.c src/format/go_trace/order.h \
	src/format/go_trace/samples.c src/format/go_trace/samples.h \
	src/format/go_trace/tables.c src/format/go_trace/tables.h \
	src/format/go_trace/threads.c src/format/go_trace/threads.h \
	src/format/go_trace/trace.c \
	src/format/go_trace/waits.c src/format/go_trace/waits.h \
	src/format/go_trace/wall.c src/format/go_trace/wall.h \
	src/format/jfr/bytes.c src/format/jfr/bytes.h \
	src/format/jfr/chunk.c src/format/jfr/chunk.h \
	src/format/jfr/events.c src/format/jfr/events.h \
	src/format/jfr/jfr.c \
	src/format/jfr/metadata.c src/format/jfr/metadata.h \
	src/format/jfr/names.c src/format/jfr/names.h \
	src/format/jfr/samples.c src/format/jfr/samples.h \
	src/format/jfr/settings.c src/format/jfr/settings.h \
	src/format/jfr/values.c src/format/jfr/values.h \
	src/format/legacy/contention.c \
	src/format/legacy/cpu.c \
	src/format/legacy/heap_counts.c src/format/legacy/heap_counts.h \
	src/format/legacy/java.c \
	src/format/legacy/java_symbols.c src/format/legacy/java_symbols.h \
	src/format/legacy/jemalloc.c \
	src/format/legacy/memory_map.c src/format/legacy/memory_map.h \
	src/format/legacy/own_frames.h \
	src/format/legacy/records.c src/format/legacy/records.h \
	src/format/legacy/syntax.c src/format/legacy/syntax.h \
	src/format/legacy/tcmalloc.c \
	src/format/legacy/threads.c \
	src/format/otlp/detect.c src/format/otlp/detect.h \
	src/format/otlp/dictionary.c src/format/otlp/dictionary.h \
	src/format/otlp/json.c src/format/otlp/json.h \
	src/format/otlp/layout.c src/format/otlp/layout.h \
	src/format/otlp/messages.c src/format/otlp/messages.h \
	src/format/otlp/otlp.c \
	src/format/otlp/samples.c src/format/otlp/samples.h \
	src/format/otlp/schema.c src/format/otlp/schema.h \
	src/format/perf/chain.c src/format/perf/chain.h \
	src/format/perf/clock.c src/format/perf/clock.h \
	src/format/perf/data.c \
	src/format/perf/events.c src/format/perf/events.h \
	src/format/perf/frame.c src/format/perf/frame.h \
	src/format/perf/heading.c src/format/perf/heading.h \
	src/format/perf/layout.c src/format/perf/layout.h \
	src/format/perf/locations.c src/format/perf/locations.h \
	src/format/perf/maps.c src/format/perf/maps.h \
	src/format/perf/samples.c src/format/perf/samples.h \
	src/format/perf/script.c \
	src/format/perf/word.h \
	src/format/pprof/detect.c src/format/pprof/detect.h \
	src/format/pprof/packed_ids.c src/format/pprof/packed_ids.h \
	src/format/pprof/pprof.c \
	src/format/pprof/pprof_file.c src/format/pprof/pprof_file.h \
	src/format/pprof/pprof_samples.c src/format/pprof/pprof_samples.h \
	src/format/request_log/batch.c src/format/request_log/batch.h \
	src/format/request_log/entry.c src/format/request_log/entry.h \
	src/format/request_log/fields.c src/format/request_log/fields.h \
	src/format/request_log/request.c src/format/request_log/request.h \
	src/format/request_log/request_log.c \
	src/format/request_log/scalars.c src/format/request_log/scalars.h \
	src/format/request_log/search.c src/format/request_log/search.h \
	src/format/speedscope/document.c src/format/speedscope/document.h \
	src/format/speedscope/speedscope.c \
	src/format/speedscope/tallies.c src/format/speedscope/tallies.h \
	src/format/strace/ancestry.c src/format/strace/ancestry.h \
	src/format/strace/arguments.c src/format/strace/arguments.h \
	src/format/strace/calls.c src/format/strace/calls.h \
	src/format/strace/detect.c src/format/strace/detect.h \
	src/format/strace/line.c src/format/strace/line.h \
	src/format/strace/parts.c src/format/strace/parts.h \
	src/format/strace/samples.c src/format/strace/samples.h \
	src/format/strace/strace.c \
	src/format/strace/tasks.c src/format/strace/tasks.h \
	src/format/v8/cpuprofile.c \
	src/format/v8/heapprofile.c \
	src/format/v8/tree.c src/format/v8/tree.h
