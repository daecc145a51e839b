/* Millions of numbers that must wait for the rest of their document, in less room than their text took. */
#ifndef FORMAT_NUMBER_LIST_H
#define FORMAT_NUMBER_LIST_H

#include "base/memory.h"

/* All zeros is the empty list. */
struct number_list {
    ARRAY(uint8_t) bytes;
    size_t count;
    double last;
};

/* All zeros is the start. */
struct number_cursor {
    size_t offset;
    double last;
};

void number_list_add(struct number_list *list, double number);
/* There must be one. */
double number_list_next(const struct number_list *list, struct number_cursor *cursor);
void number_list_free(struct number_list *list);

#endif
