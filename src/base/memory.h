/* Allocation that cannot fail, and growable arrays. Running out of memory ends the program with a message. */
#ifndef BASE_MEMORY_H
#define BASE_MEMORY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

/* The index of nothing. */
#define NONE UINT32_MAX

#define COUNT_OF(items) (sizeof(items) / sizeof((items)[0]))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define CLAMP(value, low, high) MAX(low, MIN(value, high))
/* -1, 0 or 1, for comparison functions. */
#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))
#define PRINTF_LIKE(at, first) __attribute__((format(printf, at, first)))

/* For the start of the program: page faults would otherwise be a third of the time of a short run. */
void memory_tune(void);
_Noreturn void memory_exhausted(void);
void *xcalloc(size_t count, size_t size) __attribute__((returns_nonnull));
void *xreallocarray(void *block, size_t count, size_t size) __attribute__((returns_nonnull));
char *xstrdup(const char *text) __attribute__((returns_nonnull));
char *xstrndup(const char *text, size_t length) __attribute__((returns_nonnull));
char *xformat(const char *format, ...) PRINTF_LIKE(1, 2) __attribute__((returns_nonnull));

/* `count` indices, each NONE. */
uint32_t *indices_new(size_t count) __attribute__((returns_nonnull));

/* A growable array; all zeros is the empty one. The macros evaluate the array more than once. */
#define ARRAY(type)                                                                                          \
    struct {                                                                                                 \
        type *items; /* NOLINT(bugprone-macro-parentheses): a type */                                        \
        size_t count, capacity;                                                                              \
    }

void *array_grow(void *items, size_t *capacity, size_t wanted, size_t size) __attribute__((returns_nonnull));

/* Makes room for `more` items past the last. */
#define array_reserve(array, more)                                                                           \
    ((array)->items && (array)->count + (more) <= (array)->capacity                                          \
         ? (void)0                                                                                           \
         : (void)((array)->items = array_grow((array)->items, &(array)->capacity, (array)->count + (more),   \
                                              sizeof(__typeof__(*(array)->items)))))
#define array_push(array, ...)                                                                               \
    (array_reserve(array, 1), (void)((array)->items[(array)->count++] = __VA_ARGS__))
#define array_last(array) ((array)->items[(array)->count - 1])
#define array_free(array)                                                                                    \
    (free((array)->items), (array)->items = NULL, (array)->count = (array)->capacity = 0)
#define array_each(item, array)                                                                              \
    for (__typeof__(*(array)->items) *(item) = (array)->items;                                               \
         (item) && (item) < (array)->items + (array)->count; (item)++)
#define array_sort(array, compare, context)                                                                  \
    sort_items((array)->items, (array)->count, sizeof(__typeof__(*(array)->items)), compare, context)

typedef int compare_fn(const void *left, const void *right, void *context);
void sort_items(void *items, size_t count, size_t size, compare_fn *compare, const void *context);

typedef ARRAY(uint32_t) index_list;

/* Owns its strings. */
typedef ARRAY(char *) string_list;
void string_list_free(string_list *list);
string_list string_list_copy(const string_list *list);
bool string_list_has(const string_list *list, const char *text);
void string_list_sort(string_list *list);

#endif
