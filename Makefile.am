# Callbacks share signatures, so an unused parameter is normal.
WARNINGS = -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wstrict-prototypes -Wmissing-prototypes -Wvla \
	-Wno-unused-parameter
if IS_MACOS
# A long double is a double on Apple's processors, and clang takes no enum for a plain number.
WARNINGS += -Wno-implicit-int-float-conversion -Wno-enum-float-conversion
# Homebrew's cmocka.h is no system header.
WARNINGS += -Wno-gnu-zero-variadic-macro-arguments
endif
AM_CPPFLAGS = -include config.h -I$(srcdir)/src $(DEPS_CFLAGS) $(CMOCKA_CFLAGS)
# Clang would fuse a product with a sum on arm64, which rounds differently.
AM_CFLAGS = -std=c11 -ffp-contract=off $(WARNINGS) $(WERROR)
ARFLAGS = cr
LDADD = libpproftui.a $(DEPS_LIBS)

bin_PROGRAMS = pproftui
pproftui_SOURCES = src/main.c

noinst_LIBRARIES = libpproftui.a
libpproftui_a_SOURCES =
include src/base/Makefile.inc
include src/profile/Makefile.inc
include src/symbol/Makefile.inc
include src/stream/Makefile.inc
include src/format/Makefile.inc
include src/source/Makefile.inc
include src/query/Makefile.inc
include src/compare/Makefile.inc
include src/analysis/Makefile.inc
include src/findings/Makefile.inc
include src/report/Makefile.inc
include src/record/Makefile.inc
include src/command/Makefile.inc
include src/ui/Makefile.inc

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

TESTS = $(check_PROGRAMS) tests/screen/terminal.sh
include tests/cli/Makefile.inc
AM_TESTS_ENVIRONMENT = export PPROFTUI='$(abs_builddir)/pproftui' srcdir='$(abs_srcdir)';

EXTRA_DIST = setup data doc packaging proto/profile.proto tests/cli tests/fixtures tests/bench \
	tests/fuzz/run tests/fuzz/seeds tests/fuzz/findings \
	tests/ports tests/screen/saved tests/screen/terminal.sh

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
	$(MKDIR_P) '$(DESTDIR)$(docdir)/formats'
	$(INSTALL_DATA) $(srcdir)/doc/formats/*.md '$(DESTDIR)$(docdir)/formats'
	$(INSTALL_DATA) $(srcdir)/doc/*.md $(srcdir)/doc/*.png '$(DESTDIR)$(docdir)'

uninstall-local:
	rm -rf '$(DESTDIR)$(docdir)/formats'
	for page in $(srcdir)/doc/*.md $(srcdir)/doc/*.png; do rm -f '$(DESTDIR)$(docdir)'/"$${page##*/}"; done

# Built from a copy, since configure refuses a source folder that is itself configured.
# The libraries that are loaded late are left out, or linked: a static program cannot load them.
static:
	$(MAKE) $(AM_MAKEFLAGS) distdir distdir=static-build
	cd static-build && ./configure --quiet --without-libcurl --without-libarchive --with-yajl=linked --without-libdw --without-libisal \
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
	rm -rf ports static-build deb-build pproftui-static pproftui_*.deb

bench: pproftui
	python3 -B $(srcdir)/tests/bench/bench.py ./pproftui $(BENCH_FILES)

bench-growth: pproftui
	python3 -B $(srcdir)/tests/bench/growth.py ./pproftui $(GROWTH_CHECKS)

tidy: $(BUILT_SOURCES)
	find $(srcdir)/src $(srcdir)/tests -name '*.c' | sort | xargs -P "$$(getconf _NPROCESSORS_ONLN)" -I @ \
	clang-tidy --quiet @ -- -std=c11 $(WARNINGS) $(DEFS) -I. $(AM_CPPFLAGS)

check-macos check-arm64:
	$(MKDIR_P) ports
	$(MAKE) $(AM_MAKEFLAGS) distdir distdir=ports/$@-source
	MAKE='$(MAKE)' ports/$@-source/tests/ports/$(@:check-%=%) ports/$@

.PHONY: static deb bench bench-growth tidy check-macos check-arm64
