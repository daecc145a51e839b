#include "stream/json.h"

#include <math.h>

#include "base/text.h"

/* Further than any number that fits could be shifted, however many digits it has. */
#define MAX_EXPONENT 2000000000

static const char *text_in(const struct json *scalar)
{
    return scalar->key + scalar->key_length + 1;
}

const struct json *json_member(const struct json *object, const char *key)
{
    const struct json *found = NULL;
    size_t length = strlen(key);

    json_each_member (member, object)
        if (member->key_length == length && *member->key == *key && memcmp(member->key, key, length) == 0)
            found = member;
    return found;
}

const struct json *json_item(const struct json *list, size_t index)
{
    json_each (item, list)
        if (index-- == 0)
            return item;
    return NULL;
}

size_t json_count(const struct json *list)
{
    return json_is(list, JSON_LIST) ? list->length : 0;
}

const char *json_text(const struct json *string)
{
    return json_is(string, JSON_STRING) ? text_in(string) : "";
}

static bool is_digit(char character)
{
    return character >= '0' && character <= '9';
}

double json_number(const struct json *number)
{
    if (!json_is(number, JSON_NUMBER))
        return NAN;

    const char *at = text_in(number);
    int64_t digits = 0, divisor = 1;

    /* Both are then exact as doubles, so their quotient is rounded once, as strtod would round it. */
    if (number->length <= 15) {
        for (; is_digit(*at); at++)
            digits = digits * 10 + (*at - '0');
        if (*at == '.')
            for (at++; is_digit(*at); at++, divisor *= 10)
                digits = digits * 10 + (*at - '0');
    }
    return *at ? strtod(text_in(number), NULL) : (double)digits / (double)divisor;
}

const char *json_scalar(const struct json *value, struct short_text *room)
{
    if (!json_is(value, JSON_NUMBER))
        return json_is(value, JSON_TRUE) ? "true" : json_is(value, JSON_FALSE) ? "false" : json_text(value);

    /* Integers keep all their digits, as ids and times need. */
    if (!strpbrk(text_in(value), ".eE"))
        return text_in(value);

    double number = json_number(value);

    snprintf(room->text, sizeof room->text, fabs(number) < 1e16 ? "%.16g" : "%.19g", number);
    return room->text;
}

struct decimal {
    uint64_t magnitude; /* rounded */
    bool is_negative, is_rounded;
};

static const char *skip_digits(const char *at)
{
    while (is_digit(*at))
        at++;
    return at;
}

static bool take_exponent(const char *at, int64_t *exponent)
{
    char *end;

    *exponent = 0;
    if (*at != 'e' && *at != 'E')
        return !*at;
    *exponent = strtoll(at + 1, &end, 10);
    *exponent = CLAMP(*exponent, -MAX_EXPONENT, MAX_EXPONENT);
    return end > at + 1 && !*end;
}

static bool read_decimal(const struct json *value, int decimals, struct decimal *out)
{
    const char *at = json_is(value, JSON_NUMBER) ? text_in(value) : json_text(value);

    *out = (struct decimal){.is_negative = *at == '-'};
    at += out->is_negative;

    const char *point = skip_digits(at), *end = *point == '.' ? skip_digits(point + 1) : point;
    int64_t whole; /* digits that are yet to come before the point */
    bool rounds_up = false;

    if (point == at || !take_exponent(end, &whole))
        return false;
    for (whole += point - at + decimals; at < end || (whole > 0 && out->magnitude); at += at < end) {
        if (*at == '.')
            continue;

        unsigned digit = at < end ? (unsigned)(*at - '0') : 0;

        if (whole > 0 && (__builtin_mul_overflow(out->magnitude, 10U, &out->magnitude) ||
                          __builtin_add_overflow(out->magnitude, digit, &out->magnitude)))
            return false;
        rounds_up |= whole == 0 && digit >= 5;
        out->is_rounded |= whole <= 0 && digit;
        whole--;
    }
    return !rounds_up || ++out->magnitude;
}

static bool give_signed(struct decimal number, int64_t *out)
{
    if (number.magnitude > (uint64_t)INT64_MAX + number.is_negative)
        return false;
    *out = (int64_t)(number.is_negative ? 0 - number.magnitude : number.magnitude);
    return true;
}

bool json_int64(const struct json *value, int64_t *out)
{
    struct decimal number;

    return read_decimal(value, 0, &number) && !number.is_rounded && give_signed(number, out);
}

bool json_uint64(const struct json *value, uint64_t *out)
{
    struct decimal number;

    if (!read_decimal(value, 0, &number) || number.is_rounded || (number.is_negative && number.magnitude))
        return false;
    *out = number.magnitude;
    return true;
}

bool json_scaled(const struct json *value, int decimals, int64_t *out)
{
    struct decimal number;

    return read_decimal(value, decimals, &number) && give_signed(number, out);
}
