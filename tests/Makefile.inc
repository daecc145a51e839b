if HAVE_CMOCKA
check_PROGRAMS += tests/unit/test_base tests/unit/test_input tests/unit/test_query tests/unit/test_command
check_PROGRAMS += tests/unit/test_identity
check_PROGRAMS += tests/unit/test_symbol

check_LIBRARIES = tests/unit/libsupport.a
tests_unit_libsupport_a_SOURCES = tests/unit/support.c tests/unit/support.h \
	tests/unit/simulation.c tests/unit/simulation.h tests/unit/courses.c tests/unit/courses.h
TEST_LIBS = tests/unit/libsupport.a $(LDADD) $(CMOCKA_LIBS)

tests_unit_test_base_SOURCES = tests/unit/test_base.c
tests_unit_test_base_LDADD = $(TEST_LIBS)
tests_unit_test_input_SOURCES = tests/unit/test_input.c tests/unit/protobuf.h
tests_unit_test_input_LDADD = $(TEST_LIBS)
tests_unit_test_symbol_SOURCES = tests/unit/test_symbol.c
tests_unit_test_symbol_LDADD = $(TEST_LIBS)
tests_unit_test_identity_SOURCES = tests/unit/test_identity.c
tests_unit_test_identity_LDADD = $(TEST_LIBS)
tests_unit_test_query_SOURCES = tests/unit/test_query.c
tests_unit_test_query_LDADD = $(TEST_LIBS)
tests_unit_test_command_SOURCES = tests/unit/test_command.c
tests_unit_test_command_LDADD = $(TEST_LIBS)

check_PROGRAMS += tests/unit/test_sample_decoder
tests_unit_test_sample_decoder_SOURCES = tests/unit/test_sample_decoder.c tests/unit/protobuf.h
tests_unit_test_sample_decoder_LDADD = $(TEST_LIBS)

check_PROGRAMS += tests/unit/test_fetch
tests_unit_test_fetch_SOURCES = tests/unit/test_fetch.c
tests_unit_test_fetch_LDADD = $(TEST_LIBS)

check_PROGRAMS += tests/unit/test_process
tests_unit_test_process_SOURCES = tests/unit/test_process.c
tests_unit_test_process_LDADD = $(TEST_LIBS)

check_PROGRAMS += tests/unit/test_cancel
tests_unit_test_cancel_SOURCES = tests/unit/test_cancel.c
tests_unit_test_cancel_LDADD = $(TEST_LIBS)

check_PROGRAMS += tests/unit/test_go_trace
tests_unit_test_go_trace_SOURCES = tests/unit/test_go_trace.c
tests_unit_test_go_trace_LDADD = $(TEST_LIBS)

check_PROGRAMS += tests/unit/test_jfr
tests_unit_test_jfr_SOURCES = tests/unit/test_jfr.c
tests_unit_test_jfr_LDADD = $(TEST_LIBS)

check_PROGRAMS += tests/unit/test_demangle
tests_unit_test_demangle_SOURCES = tests/unit/test_demangle.c
tests_unit_test_demangle_LDADD = $(TEST_LIBS)

check_PROGRAMS += tests/unit/test_properties
tests_unit_test_properties_SOURCES = tests/unit/test_properties.c
tests_unit_test_properties_LDADD = $(TEST_LIBS)

check_PROGRAMS += tests/unit/test_comparison
tests_unit_test_comparison_SOURCES = tests/unit/test_comparison.c
tests_unit_test_comparison_LDADD = $(TEST_LIBS)

check_PROGRAMS += tests/unit/test_causes
tests_unit_test_causes_SOURCES = tests/unit/test_causes.c
tests_unit_test_causes_LDADD = $(TEST_LIBS)

check_PROGRAMS += tests/unit/test_fleet
tests_unit_test_fleet_SOURCES = tests/unit/test_fleet.c
tests_unit_test_fleet_LDADD = $(TEST_LIBS)

check_PROGRAMS += tests/unit/test_record
tests_unit_test_record_SOURCES = tests/unit/test_record.c
tests_unit_test_record_LDADD = $(TEST_LIBS)

check_PROGRAMS += tests/unit/test_timeline
tests_unit_test_timeline_SOURCES = tests/unit/test_timeline.c
tests_unit_test_timeline_LDADD = $(TEST_LIBS)

check_PROGRAMS += tests/unit/test_json_skim
tests_unit_test_json_skim_SOURCES = tests/unit/test_json_skim.c
tests_unit_test_json_skim_LDADD = $(TEST_LIBS)

check_PROGRAMS += tests/unit/test_stats
tests_unit_test_stats_SOURCES = tests/unit/test_stats.c
tests_unit_test_stats_LDADD = $(TEST_LIBS)

check_PROGRAMS += tests/screen/test_screens tests/screen/test_random_keys
SCREEN_DRIVER = tests/screen/driver.c tests/screen/driver.h tests/screen/saved.c tests/screen/saved.h
tests_screen_test_screens_SOURCES = tests/screen/test_screens.c $(SCREEN_DRIVER)
tests_screen_test_screens_LDADD = $(TEST_LIBS)
tests_screen_test_random_keys_SOURCES = tests/screen/test_random_keys.c $(SCREEN_DRIVER)
tests_screen_test_random_keys_LDADD = $(TEST_LIBS)

check_PROGRAMS += tests/screen/test_benchmarks
tests_screen_test_benchmarks_SOURCES = tests/screen/test_benchmarks.c $(SCREEN_DRIVER)
tests_screen_test_benchmarks_LDADD = $(TEST_LIBS)

check_PROGRAMS += tests/screen/test_browsing
tests_screen_test_browsing_SOURCES = tests/screen/test_browsing.c $(SCREEN_DRIVER)
tests_screen_test_browsing_LDADD = $(TEST_LIBS)

check_PROGRAMS += tests/screen/test_looks
tests_screen_test_looks_SOURCES = tests/screen/test_looks.c $(SCREEN_DRIVER)
tests_screen_test_looks_LDADD = $(TEST_LIBS)

check_PROGRAMS += tests/screen/test_locks
tests_screen_test_locks_SOURCES = tests/screen/test_locks.c $(SCREEN_DRIVER)
tests_screen_test_locks_LDADD = $(TEST_LIBS)

check_PROGRAMS += tests/screen/test_handover
tests_screen_test_handover_SOURCES = tests/screen/test_handover.c $(SCREEN_DRIVER)
tests_screen_test_handover_LDADD = $(TEST_LIBS)

check_PROGRAMS += tests/screen/test_findings
tests_screen_test_findings_SOURCES = tests/screen/test_findings.c $(SCREEN_DRIVER)
tests_screen_test_findings_LDADD = $(TEST_LIBS)

check_PROGRAMS += tests/unit/test_waste
tests_unit_test_waste_SOURCES = tests/unit/test_waste.c
tests_unit_test_waste_LDADD = $(TEST_LIBS)

check_PROGRAMS += tests/unit/test_findings
tests_unit_test_findings_SOURCES = tests/unit/test_findings.c
tests_unit_test_findings_LDADD = $(TEST_LIBS)
endif
