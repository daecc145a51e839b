#include "base/system.h"

#include <sched.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/select.h>
#include <unistd.h>

#ifdef HAVE_GETAUXVAL
#include <sys/auxv.h>
#endif
#ifdef HAVE_MALLOPT
#include <malloc.h>
#endif

#ifndef HAVE_MEMRCHR
void *system_memrchr(const void *bytes, int wanted, size_t size)
{
    while (size--)
        if (((const unsigned char *)bytes)[size] == (unsigned char)wanted)
            return (char *)bytes + size;
    return NULL;
}
#endif

#ifdef SYSTEM_REPLACES_POLL
#undef poll

/* To select, the end is only one more thing to read. */
static short events_of_ready(int fd)
{
    int waiting;

    return ioctl(fd, FIONREAD, &waiting) == 0 && waiting ? POLLIN : POLLIN | POLLHUP;
}

int system_ppoll(struct pollfd *files, nfds_t count, const struct timespec *limit, const sigset_t *mask)
{
    fd_set set;
    int end = 0;

    FD_ZERO(&set);
    for (nfds_t i = 0; i < count; i++) {
        if (files[i].fd >= FD_SETSIZE) /* no terminal is opened so late */
            return poll(files, count, limit ? (int)(limit->tv_sec * 1000 + limit->tv_nsec / 1000000) : -1);
        if (files[i].fd >= 0)
            FD_SET(files[i].fd, &set);
        if (files[i].fd >= end)
            end = files[i].fd + 1;
    }

    int ready = pselect(end, &set, NULL, NULL, limit, mask);

    for (nfds_t i = 0; i < count; i++) {
        files[i].revents = 0;
        if (ready > 0 && files[i].fd >= 0 && FD_ISSET(files[i].fd, &set))
            files[i].revents = events_of_ready(files[i].fd);
    }
    return ready;
}

int system_poll(struct pollfd *files, nfds_t count, int milliseconds)
{
    struct timespec limit = {milliseconds / 1000, milliseconds % 1000 * 1000000L};

    return system_ppoll(files, count, milliseconds < 0 ? NULL : &limit, NULL);
}
#endif

#ifdef HAVE_GNU_GET_LIBC_VERSION
bool system_sort(void *items, size_t count, size_t size, int (*compare)(const void *, const void *, void *),
                 void *context)
{
    qsort_r(items, count, size, compare, context); /* glibc's merges */
    return true;
}
#else
struct sorting {
    size_t size;
    int (*compare)(const void *, const void *, void *);
    void *context;
};

/* Joins the sorted runs on both sides of `middle`. */
static void merge(const struct sorting *sorting, const char *left, const char *middle, const char *end,
                  char *to)
{
    const char *right = middle;

    for (; left < middle && right < end; to += sorting->size) {
        const char **first = sorting->compare(left, right, sorting->context) <= 0 ? &left : &right;

        memcpy(to, *first, sorting->size);
        *first += sorting->size;
    }
    memcpy(to, left, (size_t)(middle - left));
    memcpy(to + (middle - left), right, (size_t)(end - right));
}

bool system_sort(void *items, size_t count, size_t size, int (*compare)(const void *, const void *, void *),
                 void *context)
{
    size_t bytes = count * size;
    char *spare = malloc(bytes + 1), *from = items, *to = spare;

    if (!spare)
        return false;
    for (size_t run = size; run < bytes; run *= 2) {
        char *merged = to;

        for (size_t at = 0; at < bytes; at += 2 * run)
            merge(&(struct sorting){size, compare, context}, from + at,
                  from + (at + run < bytes ? at + run : bytes),
                  from + (at + 2 * run < bytes ? at + 2 * run : bytes), to + at);
        to = from;
        from = merged;
    }
    if (from != items)
        memcpy(items, from, bytes);
    free(spare);
    return true;
}
#endif

uint64_t system_secret(void)
{
    uint64_t secret;

#ifdef HAVE_GETAUXVAL
    /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
    memcpy(&secret, (const void *)getauxval(AT_RANDOM), sizeof secret);
#else
    arc4random_buf(&secret, sizeof secret);
#endif
    return secret;
}

bool system_is_main_thread(void)
{
#ifdef IS_MACOS
    return pthread_main_np();
#else
    return gettid() == getpid();
#endif
}

static bool is_set(const char *variable)
{
    const char *value = getenv(variable);

    return value && *value;
}

bool system_has_desktop(void)
{
#ifdef IS_MACOS
    return !is_set("SSH_CONNECTION");
#else
    return is_set("DISPLAY") || is_set("WAYLAND_DISPLAY");
#endif
}

bool system_set_heap(int mapped, int kept)
{
#ifdef HAVE_MALLOPT
    mallopt(M_MMAP_THRESHOLD, mapped);
    mallopt(M_TRIM_THRESHOLD, kept);
    return true;
#else
    return false;
#endif
}

void system_prefer_huge_pages(void *block)
{
#if defined HAVE_MALLOPT && defined MADV_HUGEPAGE
    size_t lead = (uintptr_t)block % (size_t)getpagesize();

    /* All of the block's mapping: advising a part would split it, and realloc could no longer remap it. */
    madvise((char *)block - lead, malloc_usable_size(block) + lead, MADV_HUGEPAGE);
#endif
}

void system_move_thread(pthread_t thread)
{
#ifdef HAVE_SCHED_GETCPU
    cpu_set_t allowed, others;
    int here = sched_getcpu();

    if (here < 0 || sched_getaffinity(0, sizeof allowed, &allowed) != 0)
        return;
    others = allowed;
    CPU_CLR((size_t)here, &others);
    if (CPU_COUNT(&others) > 0 && pthread_setaffinity_np(thread, sizeof others, &others) == 0)
        pthread_setaffinity_np(thread, sizeof allowed, &allowed);
#endif
}
