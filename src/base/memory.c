#include "base/memory.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/signals.h"

#define HUGE_PAGE (2 << 20)
#define LARGE_ARRAY (4 << 20)
#define FIRST_HEAP (6 << 20)

void memory_exhausted(void)
{
    signals_clean_up();
    fputs("pproftui: out of memory\n", stderr);
    _exit(1);
}

static void *checked(void *block)
{
    if (!block)
        memory_exhausted();
    return block;
}

void *xcalloc(size_t count, size_t size)
{
    return checked(calloc(MAX(count, 1), MAX(size, 1)));
}

void *xreallocarray(void *block, size_t count, size_t size)
{
    size_t bytes;

    return checked(__builtin_mul_overflow(MAX(count, 1), MAX(size, 1), &bytes) ? NULL
                                                                               : realloc(block, bytes));
}

char *xstrdup(const char *text)
{
    return checked(strdup(text));
}

char *xstrndup(const char *text, size_t length)
{
    return checked(strndup(text, length));
}

char *xformat(const char *format, ...)
{
    char *text;
    va_list args;

    va_start(args, format);
    int length = vasprintf(&text, format, args);
    va_end(args);
    return checked(length < 0 ? NULL : text);
}

uint32_t *indices_new(size_t count)
{
    return memset(xreallocarray(NULL, count, sizeof(uint32_t)), 0xff, count * sizeof(uint32_t));
}

void memory_tune(void)
{
    static void *volatile filler;

    /* The heap gets this much at once, and keeps it. What is never touched costs nothing. */
    if (!system_set_heap(FIRST_HEAP * 2, FIRST_HEAP * 2))
        return;
    filler = malloc(FIRST_HEAP);
    system_set_heap(LARGE_ARRAY, FIRST_HEAP * 2);
    if (filler) {
        system_prefer_huge_pages(filler);
        /* Gives back all but the part before the first huge page. */
        filler = xreallocarray(filler, -(uintptr_t)filler % HUGE_PAGE, 1);
    }
}

void *array_grow(void *items, size_t *capacity, size_t wanted, size_t size)
{
    *capacity = MAX(wanted, *capacity * 2 + 8);
    items = xreallocarray(items, *capacity, size);
    /* Filling a large array costs more in page faults than in work, unless the pages are large too. */
    if (*capacity * size >= LARGE_ARRAY)
        system_prefer_huge_pages(items);
    return items;
}

void sort_items(void *items, size_t count, size_t size, compare_fn *compare, const void *context)
{
    if (count > 1 && !system_sort(items, count, size, compare, (void *)context))
        memory_exhausted();
}

void string_list_free(string_list *list)
{
    array_each (item, list)
        free(*item);
    array_free(list);
}

string_list string_list_copy(const string_list *list)
{
    string_list copy = {0};

    array_each (item, list)
        array_push(&copy, xstrdup(*item));
    return copy;
}

bool string_list_has(const string_list *list, const char *text)
{
    array_each (item, list)
        if (strcmp(*item, text) == 0)
            return true;
    return false;
}

static int compare_strings(const void *left, const void *right, void *context)
{
    return strcmp(*(char *const *)left, *(char *const *)right);
}

void string_list_sort(string_list *list)
{
    array_sort(list, compare_strings, NULL);
}
