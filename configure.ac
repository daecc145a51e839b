AC_INIT([pproftui], [0.1.0])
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

AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [treat compiler warnings as errors])])
AS_IF([test "$enable_werror" = yes], [AC_SUBST([WERROR], [-Werror])])

PKG_CHECK_MODULES([DEPS], [ncursesw libprotobuf-c zlib libpcre2-8 >= 10.34 readline])
AC_SEARCH_LIBS([llround], [m])
AC_SEARCH_LIBS([pthread_create], [pthread])

AC_SEARCH_LIBS([dlopen], [dl])

dnl OPTIONAL_LIBRARY(NAME, MODULE, PURPOSE, DEBIAN PACKAGE)
dnl Only the headers are needed here: the library is loaded when it is first used.
AC_DEFUN([OPTIONAL_LIBRARY], [
    AC_ARG_WITH([$2], [AS_HELP_STRING([--without-$2], [build without $3])])
    found=no
    AS_IF([test "$with_$2" != no], [PKG_CHECK_MODULES([$1], [$2], [found=yes], [found=no])])
    AS_IF([test "$found" = yes],
          [AC_DEFINE([HAVE_$1], [1], [For $3.])
           DEPS_CFLAGS="$DEPS_CFLAGS $[]$1[]_CFLAGS"],
          [found="no (Debian: $4)"])
    features="$features
  $3: $found"
])
OPTIONAL_LIBRARY([CURL], [libcurl], [URLs], [libcurl4-openssl-dev])
OPTIONAL_LIBRARY([ARCHIVE], [libarchive], [bundles and more compression formats], [libarchive-dev])
AC_ARG_WITH([jansson], [AS_HELP_STRING([--without-jansson], [the same as --without-yajl])],
            [: "${with_yajl=$withval}"])
OPTIONAL_LIBRARY([YAJL], [yajl], [JSON], [libyajl-dev])
AS_IF([test "$with_yajl" = linked && test "$found" = yes],
      [AC_DEFINE([YAJL_IS_LINKED], [1], [For the static build, which cannot load it.])
       DEPS_LIBS="$DEPS_LIBS -lyajl_s"])
OPTIONAL_LIBRARY([DW], [libdw], [symbols from binaries], [libdw-dev])
OPTIONAL_LIBRARY([ISAL], [libisal], [faster gzip], [libisal-dev])

dnl libiberty comes only as a static library, with no pkg-config file.
AC_ARG_WITH([libiberty], [AS_HELP_STRING([--without-libiberty], [build without demangling])])
found="no (Debian: libiberty-dev)"
AS_IF([test "$with_libiberty" != no],
      [AC_CHECK_HEADER([libiberty/demangle.h], [AC_CHECK_LIB([iberty], [rust_demangle_callback], [
          AC_DEFINE([HAVE_IBERTY], [1], [For demangling.])
          DEPS_LIBS="$DEPS_LIBS -liberty"
          found=yes])])])
features="$features
  demangling: $found"

AC_CHECK_PROGS([PROTOC_C], [protoc-c])
AS_IF([test -z "$PROTOC_C"], [AC_MSG_ERROR([protoc-c is missing (Debian: protobuf-c-compiler)])])
AC_CHECK_PROGS([INFOCMP], [infocmp])
AS_IF([test -z "$INFOCMP"], [AC_MSG_ERROR([infocmp is missing (Debian: ncurses-bin)])])

PKG_CHECK_MODULES([CMOCKA], [cmocka], [have_cmocka=yes], [have_cmocka=no])
AM_CONDITIONAL([HAVE_CMOCKA], [test "$have_cmocka" = yes])
AS_IF([test "$have_cmocka" = no], [AC_MSG_WARN([without cmocka (Debian: libcmocka-dev), make check runs only the shell tests])])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT
AC_MSG_NOTICE([optional features:$features])
