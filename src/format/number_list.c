#include "format/number_list.h"

#include <math.h>
#include <string.h>

/* Each number begins with one of these, as a varint. */
enum { SAME_AS_LAST, DOUBLE_FOLLOWS, FIRST_WHOLE /* plus the number */ };

#define MAX_WHOLE 0x1p53

void number_list_add(struct number_list *list, double number)
{
    uint64_t code = number == list->last || (isnan(number) && isnan(list->last)) ? SAME_AS_LAST
                    : number >= 0 && number < MAX_WHOLE && number == (double)(int64_t)number
                        ? FIRST_WHOLE + (uint64_t)number
                        : DOUBLE_FOLLOWS;

    array_reserve(&list->bytes, 1 + sizeof number);

    uint8_t *at = list->bytes.items + list->bytes.count;

    if (code == DOUBLE_FOLLOWS) {
        memcpy(at + 1, &number, sizeof number);
        list->bytes.count += sizeof number;
    }
    for (; code >= 0x80; code >>= 7, list->bytes.count++)
        *at++ = (uint8_t)(code | 0x80);
    *at = (uint8_t)code;
    list->bytes.count++;
    list->count++;
    list->last = number;
}

double number_list_next(const struct number_list *list, struct number_cursor *cursor)
{
    uint64_t code = 0;
    uint8_t byte = 0x80;

    for (int shift = 0; byte & 0x80; shift += 7) {
        byte = list->bytes.items[cursor->offset++];
        code |= (uint64_t)(byte & 0x7f) << shift;
    }
    if (code == DOUBLE_FOLLOWS) {
        memcpy(&cursor->last, list->bytes.items + cursor->offset, sizeof cursor->last);
        cursor->offset += sizeof cursor->last;
    } else if (code != SAME_AS_LAST) {
        cursor->last = (double)(code - FIRST_WHOLE);
    }
    return cursor->last;
}

void number_list_free(struct number_list *list)
{
    array_free(&list->bytes);
    *list = (struct number_list){0};
}
