# Callbacks share signatures, so an unused parameter is normal.
WARNINGS = -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wstrict-prototypes -Wmissing-prototypes -Wvla \
	-Wno-unused-parameter
AM_CPPFLAGS = -include config.h -I$(srcdir)/src $(DEPS_CFLAGS) $(CMOCKA_CFLAGS)
AM_CFLAGS = -std=c11 $(WARNINGS) $(WERROR)
ARFLAGS = cr
LDADD = libpproftui.a $(DEPS_LIBS)

bin_PROGRAMS = pproftui
pproftui_SOURCES = src/main.c

noinst_LIBRARIES = libpproftui.a
libpproftui_a_SOURCES = \
	src/base/error.c src/base/error.h \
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
	src/base/units.c src/base/units.h \
	src/profile/builder.c src/profile/builder.h \
	src/profile/events.c src/profile/events.h \
	src/profile/goroutines.h \
	src/profile/merge.c src/profile/merge.h \
	src/profile/profile.c src/profile/profile.h \
	src/symbol/align.c src/symbol/align.h \
	src/symbol/binary.c src/symbol/binary.h \
	src/symbol/debug_info.c src/symbol/debug_info.h \
	src/symbol/debug_links.c src/symbol/debug_links.h \
	src/symbol/demangle.c src/symbol/demangle.h \
	src/symbol/disassembler.c src/symbol/disassembler.h \
	src/symbol/elf_file.c src/symbol/elf_file.h \
	src/symbol/elfutils.c src/symbol/elfutils.h \
	src/symbol/names.c src/symbol/names.h \
	src/symbol/origin.c src/symbol/origin.h \
	src/symbol/ownership.c src/symbol/ownership.h \
	src/symbol/package.c src/symbol/package.h \
	src/symbol/rename.c src/symbol/rename.h \
	src/symbol/source.c src/symbol/source.h \
	src/symbol/source_search.c src/symbol/source_search.h \
	src/symbol/spans.c src/symbol/spans.h \
	src/symbol/stable_name.c src/symbol/stable_name.h \
	src/symbol/symbolize.c src/symbol/symbolize.h \
	src/symbol/words.h \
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
	src/input/strace/tasks.c src/input/strace/tasks.h \
	src/query/assembly.c src/query/assembly.h \
	src/query/cache.c src/query/cache.h \
	src/query/calltree.c src/query/calltree.h \
	src/query/calltree_search.c src/query/calltree_search.h \
	src/query/causes.c src/query/causes.h \
	src/query/census.c src/query/census.h \
	src/query/closures.c src/query/closures.h \
	src/query/comparison.c src/query/comparison.h \
	src/query/edges.c src/query/edges.h \
	src/query/extract.c src/query/extract.h \
	src/query/frames.c src/query/frames.h \
	src/query/identity.c src/query/identity.h \
	src/query/label_filter.c src/query/label_filter.h \
	src/query/name_filter.c src/query/name_filter.h \
	src/query/nodes.c src/query/nodes.h \
	src/query/owner.h \
	src/query/package_pattern.c src/query/package_pattern.h \
	src/query/pairing.c src/query/pairing.h \
	src/query/paths.c src/query/paths.h \
	src/query/query.c src/query/query.h \
	src/query/ranking.c src/query/ranking.h \
	src/query/result.c src/query/result.h \
	src/query/routines.c src/query/routines.h \
	src/query/rows.c src/query/rows.h \
	src/query/runs.c src/query/runs.h \
	src/query/scaling.c src/query/scaling.h \
	src/query/stats.c src/query/stats.h \
	src/query/subject.c src/query/subject.h \
	src/query/tag_frames.c src/query/tag_frames.h \
	src/query/tags.c src/query/tags.h \
	src/query/trend.c src/query/trend.h \
	src/report/annotation.c src/report/annotation.h \
	src/report/callgraph.c src/report/callgraph.h \
	src/report/callgrind.c \
	src/report/changes.c src/report/changes.h \
	src/report/compare.c \
	src/report/disasm.c \
	src/report/dot.c \
	src/report/encode.c src/report/encode.h \
	src/report/export.c src/report/export.h \
	src/report/flamesvg.c \
	src/report/folded_stacks.c \
	src/report/gate.c src/report/gate.h \
	src/report/graphs.h \
	src/report/graphviz.c \
	src/report/header.c src/report/header.h \
	src/report/list.c \
	src/report/markup.c src/report/markup.h \
	src/report/outline.c \
	src/report/proto.c \
	src/report/raw.c \
	src/report/report.h \
	src/report/settings.c src/report/settings.h \
	src/report/sheet.c src/report/sheet.h \
	src/report/slowest.c \
	src/report/stats.c src/report/stats.h \
	src/report/table.c src/report/table.h \
	src/report/tags.c \
	src/report/top.c \
	src/report/traces.c \
	src/report/tree.c \
	src/report/values.c src/report/values.h \
	src/report/why.c src/report/why.h \
	src/command/commands.c src/command/commands.h \
	src/command/complete.c src/command/complete.h \
	src/command/fetch_flags.c src/command/fetch_flags.h \
	src/command/flags.c src/command/flags.h \
	src/command/help.c src/command/help.h \
	src/command/keys.c src/command/keys.h \
	src/command/line.c src/command/line.h \
	src/command/options.c src/command/options.h \
	src/command/replaced.c src/command/replaced.h \
	src/command/run_report.c src/command/run_report.h \
	src/command/session.c src/command/session.h \
	src/command/session_sources.c \
	src/command/source_commands.c src/command/source_commands.h \
	src/command/watch.c src/command/watch.h \
	src/command/web.c src/command/web.h \
	src/ui/actions.c src/ui/actions.h \
	src/ui/app.c src/ui/app.h \
	src/ui/banner.c src/ui/banner.h \
	src/ui/canvas.c src/ui/canvas.h \
	src/ui/change_columns.c src/ui/change_columns.h \
	src/ui/code.c src/ui/code.h \
	src/ui/columns.c src/ui/columns.h \
	src/ui/compare_banner.c src/ui/compare_banner.h \
	src/ui/editor.c src/ui/editor.h \
	src/ui/folds.h \
	src/ui/frame.c \
	src/ui/input.c \
	src/ui/label.c src/ui/label.h \
	src/ui/list.c src/ui/list.h \
	src/ui/picker.c src/ui/picker.h \
	src/ui/plain.c src/ui/plain.h \
	src/ui/run.c src/ui/run.h \
	src/ui/scene.c src/ui/scene.h \
	src/ui/search.c src/ui/search.h \
	src/ui/side_pane.c src/ui/side_pane.h \
	src/ui/terminal.c src/ui/terminal.h \
	src/ui/theme.c src/ui/theme.h \
	src/ui/typeahead.c src/ui/typeahead.h \
	src/ui/user_files.c src/ui/user_files.h \
	src/ui/watch_columns.c src/ui/watch_columns.h \
	src/ui/views/branches.c src/ui/views/branches.h \
	src/ui/views/calls.c \
	src/ui/views/compare.c \
	src/ui/views/events.c \
	src/ui/views/flame.c \
	src/ui/views/flame_layout.c src/ui/views/flame_layout.h \
	src/ui/views/flame_paint.c src/ui/views/flame_paint.h \
	src/ui/views/help.c \
	src/ui/views/instructions.c \
	src/ui/views/log.c \
	src/ui/views/source.c \
	src/ui/views/source_rows.c src/ui/views/source_rows.h \
	src/ui/views/stacks.c \
	src/ui/views/stats.c \
	src/ui/views/tags.c \
	src/ui/views/top.c \
	src/ui/views/tree.c \
	src/ui/views/view.c src/ui/views/view.h \
	src/ui/views/why.c

BUILT_SOURCES = proto/profile.pb-c.c proto/profile.pb-c.h fallback_terminfo.h
nodist_libpproftui_a_SOURCES = $(BUILT_SOURCES)
CLEANFILES = $(BUILT_SOURCES)

proto/profile.pb-c.c: proto/profile.proto
	$(AM_V_GEN)$(PROTOC_C) --proto_path=$(srcdir) --c_out=. $(srcdir)/proto/profile.proto
proto/profile.pb-c.h: proto/profile.pb-c.c
	@:

# Servers often lack the entry for the user's terminal, so every build carries one.
fallback_terminfo.h:
	$(AM_V_GEN)entry=$$($(INFOCMP) -x -0 -q -Q2 xterm-256color | grep -o 'b64:.*') && \
	printf '%s\n' "$$entry" | fold -w 76 | sed 's/.*/"&",/' >$@

check_PROGRAMS =
include tests/Makefile.inc
include tests/fuzz/Makefile.inc

TESTS = $(check_PROGRAMS) tests/cli/reference.sh tests/cli/differences.sh tests/cli/errors.sh tests/cli/sources.sh tests/cli/manual.sh \
	tests/cli/json.sh tests/cli/request_log.sh tests/cli/packed.sh \
	tests/cli/bundles.sh tests/cli/strace_parts.sh \
	tests/cli/compare.sh \
	tests/cli/completion.sh \
	tests/cli/exports.sh tests/cli/pprof_flags.sh \
	tests/cli/go_text.sh tests/cli/go_trace.sh \
	tests/cli/native.sh tests/cli/remote_symbols.sh \
	tests/cli/legacy.sh \
	tests/cli/limits.sh tests/cli/endings.sh tests/cli/threads.sh \
	tests/cli/stacks_text.sh \
	tests/cli/strace.sh tests/cli/strace_live.sh \
	tests/cli/graphs.sh \
	tests/cli/http.sh \
	tests/screen/terminal.sh
AM_TESTS_ENVIRONMENT = export PPROFTUI='$(abs_builddir)/pproftui' srcdir='$(abs_srcdir)';

EXTRA_DIST = setup data doc packaging proto/profile.proto tests/cli tests/fixtures tests/bench \
	tests/fuzz/run tests/fuzz/seeds \
	tests/screen/saved tests/screen/terminal.sh

# A folder in EXTRA_DIST also brings its namesake in the build, where make check leaves its logs.
dist-hook:
	rm -f '$(distdir)'/tests/cli/*.log '$(distdir)'/tests/cli/*.trs

man_MANS = doc/pproftui.1
bashdir = $(datadir)/bash-completion/completions
bash_DATA = data/completions/pproftui.bash
zshdir = $(datadir)/zsh/site-functions
zsh_DATA = data/completions/_pproftui
fishdir = $(datadir)/fish/vendor_completions.d
fish_DATA = data/completions/pproftui.fish

install-data-local:
	$(MKDIR_P) '$(DESTDIR)$(docdir)'
	$(INSTALL_DATA) $(srcdir)/doc/*.md $(srcdir)/doc/*.png '$(DESTDIR)$(docdir)'

uninstall-local:
	for page in $(srcdir)/doc/*.md $(srcdir)/doc/*.png; do rm -f '$(DESTDIR)$(docdir)'/"$${page##*/}"; done

# Built from a copy, since configure refuses a source folder that is itself configured.
# The libraries that are loaded late are left out, or linked: a static program cannot load them.
static:
	$(MAKE) $(AM_MAKEFLAGS) distdir distdir=static-build
	cd static-build && ./configure --quiet --without-libcurl --without-libarchive --with-jansson=linked --without-libdw \
		CC='$(CC)' CFLAGS='$(CFLAGS)' LDFLAGS='$(LDFLAGS) -static -s' PKG_CONFIG='$(PKG_CONFIG) --static'
	$(MAKE) -C static-build
	mv static-build/pproftui pproftui-static
	rm -rf static-build

deb: all
	rm -rf deb-build
	$(MAKE) $(AM_MAKEFLAGS) install-strip DESTDIR='$(abs_builddir)/deb-build/debian/pproftui' \
		prefix=/usr zshdir=/usr/share/zsh/vendor-completions
	cd deb-build && '$(abs_srcdir)/packaging/deb' $(VERSION)
	rm -rf deb-build

clean-local:
	rm -rf static-build deb-build pproftui-static pproftui_*.deb

bench: pproftui
	python3 -B $(srcdir)/tests/bench/bench.py ./pproftui $(BENCH_FILES)

tidy: $(BUILT_SOURCES)
	find $(srcdir)/src $(srcdir)/tests -name '*.c' | sort | xargs -P "$$(nproc)" -I @ \
	clang-tidy --quiet @ -- -std=c11 $(WARNINGS) $(DEFS) -I. $(AM_CPPFLAGS)

.PHONY: static deb bench tidy
