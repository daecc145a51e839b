/* What differs between systems. config.h includes this, so every file sees what Linux with glibc offers. */
#ifndef BASE_SYSTEM_H
#define BASE_SYSTEM_H

#include <ctype.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <time.h>

#ifdef IS_MACOS

#include <libkern/OSByteOrder.h>
#include <xlocale.h>

#define le64toh OSSwapLittleToHostInt64
#define htole64 OSSwapHostToLittleInt64
#define st_mtim st_mtimespec
extern char **environ;

#define SYSTEM_UTF8_LOCALE "en_US.UTF-8"
#define SYSTEM_OPENER "open"
#define SYSTEM_CLIPBOARD "pbcopy" /* Terminal ignores the sequence that asks it to copy */

/* In a UTF-8 locale, these take the bytes of a character for Latin-1: the last of "à" would be a space. */
#define isalnum(c) isalnum_l(c, LC_C_LOCALE)
#define isalpha(c) isalpha_l(c, LC_C_LOCALE)
#define isblank(c) isblank_l(c, LC_C_LOCALE)
#define iscntrl(c) iscntrl_l(c, LC_C_LOCALE)
#define isgraph(c) isgraph_l(c, LC_C_LOCALE)
#define islower(c) islower_l(c, LC_C_LOCALE)
#define isprint(c) isprint_l(c, LC_C_LOCALE)
#define ispunct(c) ispunct_l(c, LC_C_LOCALE)
#define isspace(c) isspace_l(c, LC_C_LOCALE)
#define isupper(c) isupper_l(c, LC_C_LOCALE)
#define tolower(c) tolower_l(c, LC_C_LOCALE)
#define toupper(c) toupper_l(c, LC_C_LOCALE)
#define strcasecmp(a, b) strcasecmp_l(a, b, LC_C_LOCALE)
#define strncasecmp(a, b, size) strncasecmp_l(a, b, size, LC_C_LOCALE)
#define strcasestr(text, part) strcasestr_l(text, part, LC_C_LOCALE)

#else

#include <endian.h>

#define SYSTEM_UTF8_LOCALE "C.UTF-8"
#define SYSTEM_OPENER "xdg-open"
#define SYSTEM_CLIPBOARD NULL

#endif

#ifndef HAVE_MEMRCHR
#define memrchr system_memrchr
void *system_memrchr(const void *bytes, int wanted, size_t size);
#endif

/* The poll of macOS also refuses terminals, and misses the end of a named pipe. These wait only for input. */
#if !defined HAVE_PPOLL || defined IS_MACOS
#define SYSTEM_REPLACES_POLL
#define poll system_poll
#define ppoll system_ppoll
int system_poll(struct pollfd *files, nfds_t count, int milliseconds);
int system_ppoll(struct pollfd *files, nfds_t count, const struct timespec *limit, const sigset_t *mask);
#endif

/* Equal items keep their order, so that ties fall alike on every system. False without memory. */
bool system_sort(void *items, size_t count, size_t size, int (*compare)(const void *, const void *, void *),
                 void *context);
/* Unknown outside this process, but maybe the same each time. */
uint64_t system_secret(void);
bool system_is_main_thread(void);
/* Whether a window that we open would be in front of the user. */
bool system_has_desktop(void);

/* These three are only for speed, and do nothing where the system has no such means. */

/* Blocks from `mapped` bytes on get pages of their own, and the heap keeps up to `kept` free bytes. */
bool system_set_heap(int mapped, int kept);
void system_prefer_huge_pages(void *block);
/* Away from the processor of the caller. */
void system_move_thread(pthread_t thread);

#endif
