FUZZ_COMMON = tests/fuzz/targets.c tests/fuzz/targets.h tests/fuzz/harmless.c \
	tests/fuzz/typed.c tests/fuzz/server.c tests/fuzz/profilers.c tests/fuzz/names.c tests/fuzz/go_table.c
FUZZ_WRAPS = -Wl,--wrap=command_run,--wrap=load_is_executable,--wrap=posix_spawnp,--wrap=http_get_all

# Apple's linker has no --wrap.
if !IS_MACOS
check_PROGRAMS += tests/fuzz/replay
endif
tests_fuzz_replay_SOURCES = tests/fuzz/replay.c $(FUZZ_COMMON)
tests_fuzz_replay_LDFLAGS = $(FUZZ_WRAPS)

EXTRA_PROGRAMS = tests/fuzz/fuzzer
tests_fuzz_fuzzer_SOURCES = tests/fuzz/fuzzer.c $(FUZZ_COMMON)
tests_fuzz_fuzzer_LDFLAGS = $(FUZZ_WRAPS) -fsanitize=fuzzer

fuzzer: $(BUILT_SOURCES)
	$(MAKE) $(AM_MAKEFLAGS) tests/fuzz/fuzzer$(EXEEXT)

fuzz:
	$(srcdir)/tests/fuzz/run

.PHONY: fuzz fuzzer
