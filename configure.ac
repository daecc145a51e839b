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

AC_CHECK_PROGS([PROTOC_C], [protoc-c])
AS_IF([test -z "$PROTOC_C"], [AC_MSG_ERROR([protoc-c is missing (Debian: protobuf-c-compiler)])])
AC_CHECK_PROGS([INFOCMP], [infocmp])
AS_IF([test -z "$INFOCMP"], [AC_MSG_ERROR([infocmp is missing (Debian: ncurses-bin)])])

PKG_CHECK_MODULES([CMOCKA], [cmocka], [have_cmocka=yes], [have_cmocka=no])
AM_CONDITIONAL([HAVE_CMOCKA], [test "$have_cmocka" = yes])
AS_IF([test "$have_cmocka" = no], [AC_MSG_WARN([without cmocka (Debian: libcmocka-dev), make check runs only the shell tests])])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT
