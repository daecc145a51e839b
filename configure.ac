AC_INIT([pproftui], [0.2.0])
AC_PREREQ([2.69])
AC_CONFIG_SRCDIR([src/main.c])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_HEADERS([config.h])
AM_INIT_AUTOMAKE([foreign subdir-objects -Wall -Werror])
AM_SILENT_RULES([yes])

AC_PROG_CC
AC_USE_SYSTEM_EXTENSIONS
AC_SYS_LARGEFILE
AM_PROG_AR
AC_PROG_RANLIB
PKG_PROG_PKG_CONFIG

AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [treat compiler warnings as errors])])
AS_IF([test "$enable_werror" = yes], [AC_SUBST([WERROR], [-Werror])])

AC_ARG_VAR([PACKAGE_MANAGER], [whose names messages use: apt-get, brew, dnf, pacman, apk or zypper])
package_for() {
    PACKAGE_MANAGER=$PACKAGE_MANAGER "$srcdir/packaging/names" "$[]1"
}
advice_for() {
    package=$(package_for "$[]1")
    AS_IF([test -n "$package"], [echo "install $package"], [echo "this system has no package for it"])
}

dnl What differs between systems. src/base/system.h acts on it.
AH_BOTTOM([#include "base/system.h"])
AC_ARG_ENABLE([replacements],
              [AS_HELP_STRING([--enable-replacements], [use what stands in for glibc on other systems, to test it])])
AS_IF([test "$enable_replacements" != yes],
      [AC_CHECK_FUNCS([getauxval gnu_get_libc_version mallopt memrchr ppoll sched_getcpu])])
is_recent=no
AC_CHECK_FUNC([posix_spawn_file_actions_addfchdir_np],
              [AC_CHECK_FUNC([gettid], [is_recent=yes], [AC_CHECK_FUNC([pthread_main_np], [is_recent=yes])])])
AS_IF([test "$is_recent" = no], [AC_MSG_ERROR([this needs glibc 2.30, musl 1.2.2, macOS 10.15, or later])])
AC_SEARCH_LIBS([llround], [m])
AC_SEARCH_LIBS([pthread_create], [pthread])
AC_SEARCH_LIBS([dlopen], [dl])
AC_SEARCH_LIBS([fts_open], [fts], [], [AC_MSG_ERROR([fts is missing: $(advice_for fts)])])
AC_DEFINE([NCURSES_WIDECHAR], [1], [For the wide functions of curses.])

is_macos=no
brew_prefix=
AC_CHECK_DECL([__APPLE__], [
    is_macos=yes
    AC_DEFINE([IS_MACOS], [1], [For what cannot be found out by compiling.])
    : "${PACKAGE_MANAGER:=brew}"
    brew_prefix=$(brew --prefix 2>/dev/null)])
AM_CONDITIONAL([IS_MACOS], [test "$is_macos" = yes])

dnl Homebrew keeps these out of sight, since macOS has its own: an old ncurses, libedit, and no headers.
tools_path=$PATH
AS_IF([test -n "$brew_prefix"], [
    for formula in ncurses readline libarchive; do
        PKG_CONFIG_PATH=${PKG_CONFIG_PATH:+$PKG_CONFIG_PATH:}$brew_prefix/opt/$formula/lib/pkgconfig
    done
    export PKG_CONFIG_PATH
    tools_path=$brew_prefix/opt/ncurses/bin:$PATH])

dnl REQUIRED_LIBRARY(NAME, MODULE, OLDEST VERSION, ROW OF packaging/names)
AC_DEFUN([REQUIRED_LIBRARY], [
    PKG_CHECK_MODULES([$1], [$2 >= $3], [], [AC_MSG_ERROR([$4 $3 or later is missing: $(advice_for $4)])])
    DEPS_CFLAGS="$DEPS_CFLAGS $[]$1[]_CFLAGS"
    DEPS_LIBS="$DEPS_LIBS $[]$1[]_LIBS"
])
AC_SUBST([DEPS_CFLAGS])
AC_SUBST([DEPS_LIBS])
REQUIRED_LIBRARY([READLINE], [readline], [6.3], [readline])           # rl_clear_history, rl_signal_event_hook
REQUIRED_LIBRARY([CURSES], [ncursesw], [6.1], [ncursesw])             # an entry in $TERMINFO, infocmp -Q
REQUIRED_LIBRARY([PROTOBUF], [libprotobuf-c], [1.3.2], [protobuf-c])  # packs the lists of proto3
REQUIRED_LIBRARY([ZLIB], [zlib], [1.2.9], [zlib])                     # gzfwrite
REQUIRED_LIBRARY([PCRE], [libpcre2-8], [10.34], [pcre2])              # PCRE2_MATCH_INVALID_UTF

saved_libs=$LIBS
LIBS="$DEPS_LIBS $LIBS"
AC_CHECK_FUNC([rl_clear_history], [],
              [AC_MSG_ERROR([this readline is not GNU's, or does not link: $(advice_for readline)])])
LIBS=$saved_libs

dnl OPTIONAL_LIBRARY(NAME, MODULE, OLDEST VERSION, PURPOSE, FILE'S STEM, FILE'S VERSION)
dnl Only the headers are needed here: the library is loaded when it is first used. On macOS that takes a whole
dnl path, since dlopen searches the working folder and not Homebrew's; opt/ outlasts an upgrade, unlike Cellar/.
AC_DEFUN([OPTIONAL_LIBRARY], [
    AC_ARG_WITH([$2], [AS_HELP_STRING([--without-$2], [build without $4])])
    found=no
    AS_IF([test "$with_$2" != no],
          [PKG_CHECK_MODULES([$1], [$2 >= $3], [found=yes], [found="no (needs $2 $3: $(advice_for $2))"])])
    AS_IF([test "$found" = yes], [
        file=$5.so.$6
        AS_IF([test "$is_macos" = yes],
              [file=$($PKG_CONFIG --variable=libdir $2 | sed 's,/Cellar/\(.*\)/.*/,/opt/\1/,')/$5.$6.dylib])
        AC_DEFINE([HAVE_$1], [1], [For $4.])
        AC_DEFINE_UNQUOTED([FILE_OF_$1], ["$file"], [What is loaded for $4.])
        AC_DEFINE_UNQUOTED([PACKAGE_OF_$1], ["$(package_for $2.so)"], [What holds that file.])
        DEPS_CFLAGS="$DEPS_CFLAGS $[]$1[]_CFLAGS"])
    AC_DEFINE_UNQUOTED([HEADERS_OF_$1], ["$(package_for $2)"], [What a build needs for $4, or nothing.])
    features="$features
  $4: $found"
])
OPTIONAL_LIBRARY([CURL], [libcurl], [7.66], [URLs], [libcurl], [4]) # curl_multi_poll
OPTIONAL_LIBRARY([ARCHIVE], [libarchive], [3.3.3], [bundles and more compression formats], [libarchive], [13]) # zstd
AC_ARG_WITH([jansson], [AS_HELP_STRING([--without-jansson], [the same as --without-yajl])],
            [: "${with_yajl=$withval}"])
OPTIONAL_LIBRARY([YAJL], [yajl], [2.0], [JSON], [libyajl], [2]) # yajl_config
AS_IF([test "$with_yajl" = linked && test "$found" = yes],
      [AC_DEFINE([YAJL_IS_LINKED], [1], [For the static build, which cannot load it.])
       DEPS_LIBS="$DEPS_LIBS -lyajl_s"])
OPTIONAL_LIBRARY([DW], [libdw], [0.171], [symbols from binaries], [libdw], [1]) # dwarf_get_units
OPTIONAL_LIBRARY([ISAL], [libisal], [2.30], [faster gzip], [libisal], [2]) # the oldest that was tried

dnl YAJL's pkg-config file names the folder below the one that its own headers include from.
AS_IF([test -n "$brew_prefix"], [DEPS_CFLAGS="$DEPS_CFLAGS -idirafter $brew_prefix/include"])

dnl libiberty comes only as a static library, with no pkg-config file, and each system places its headers.
AC_ARG_WITH([libiberty], [AS_HELP_STRING([--without-libiberty], [build without demangling])])
found=no
AS_IF([test "$with_libiberty" != no], [
    found="no (needs libiberty: $(advice_for libiberty))"
    for folder in libiberty/ ''; do
        AC_CHECK_HEADER([${folder}demangle.h], [AC_CHECK_LIB([iberty], [rust_demangle_callback], [
            AC_DEFINE([HAVE_IBERTY], [1], [For demangling.])
            AC_DEFINE_UNQUOTED([IBERTY_ANSIDECL_H], [<${folder}ansidecl.h>], [Where libiberty has it.])
            AC_DEFINE_UNQUOTED([IBERTY_DEMANGLE_H], [<${folder}demangle.h>], [Where libiberty has it.])
            DEPS_LIBS="$DEPS_LIBS -liberty"
            found=yes
            break])])
    done])
features="$features
  demangling: $found"

AC_CHECK_PROGS([PROTOC_C], [protoc-c])
AS_IF([test -z "$PROTOC_C"], [AC_MSG_ERROR([protoc-c is missing: $(advice_for protoc-c)])])
AC_PATH_PROG([INFOCMP], [infocmp], [], [$tools_path])
AS_IF([test -z "$INFOCMP"], [AC_MSG_ERROR([infocmp is missing: $(advice_for infocmp)])])

PKG_CHECK_MODULES([CMOCKA], [cmocka >= 1.1.4], [have_cmocka=yes], [have_cmocka=no]) # assert_float_equal
AM_CONDITIONAL([HAVE_CMOCKA], [test "$have_cmocka" = yes])
AS_IF([test "$have_cmocka" = no],
      [AC_MSG_WARN([without cmocka 1.1.4, make check runs only the shell tests: $(advice_for cmocka)])])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT
AC_MSG_NOTICE([optional features:$features])
