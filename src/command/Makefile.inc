libpproftui_a_SOURCES += \
	src/command/bookmark.c src/command/bookmark.h \
	src/command/commands.c src/command/commands.h \
	src/command/complete.c src/command/complete.h \
	src/command/destination.c src/command/destination.h \
	src/command/fetch_flags.c src/command/fetch_flags.h \
	src/command/flags.c src/command/flags.h \
	src/command/help.c src/command/help.h \
	src/command/keys.c src/command/keys.h \
	src/command/line.c src/command/line.h \
	src/command/options.c src/command/options.h \
	src/command/record_flags.c src/command/record_flags.h \
	src/command/replaced.c src/command/replaced.h \
	src/command/run_report.c src/command/run_report.h \
	src/command/session.c src/command/session.h \
	src/command/session_sources.c \
	src/command/source_commands.c src/command/source_commands.h \
	src/command/time_commands.c src/command/time_commands.h \
	src/command/view_id.h \
	src/command/watch.c src/command/watch.h \
	src/command/web.c src/command/web.h \
	src/command/handover/captures.c src/command/handover/captures.h \
	src/command/handover/handover.c src/command/handover/handover.h \
	src/command/handover/reopen.c src/command/handover/reopen.h
