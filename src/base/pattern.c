#include "base/pattern.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#include "base/text.h"

/* Far more steps than a sane pattern needs on a name, and a few milliseconds at most. */
#define MATCH_LIMIT 1000000
/* A distrusted pattern may pass this many steps on only a few texts. */
#define CHEAP_LIMIT 2000
#define COSTLY_SEARCHES 200
/* One step may scan the whole text, so a text longer than this gets fewer. */
#define USUAL_LENGTH 64
/* A repeated group takes stack for each character. Only what is used of it becomes memory. */
#define LARGE_STACK ((size_t)256 << 20)
/* PCRE2 cannot match a byte that is not UTF-8, so it sees this private character plus the byte. */
#define STAND_IN 0x10fe00U

static const char special[] = "\\.+*?()|[]{}^$";

struct pattern {
    pcre2_code *code;
    pcre2_match_data *match;
    pcre2_match_context *limits;
    pcre2_jit_stack *stack; /* NULL while the default one has been enough */
    text_buffer subject;
    int failure; /* of the search that gave up, or 0 */
    bool distrusted;
    unsigned costly_searches;
};

static bool is_stand_in(unsigned long character)
{
    return character >= STAND_IN + 0x80 && character <= STAND_IN + 0xff;
}

/* A stand-in in the text itself counts as stray bytes too, so that no two texts look the same. */
static size_t decode(const char *text, uint32_t *character)
{
    size_t length = text_decode(text, character);

    if (*character != TEXT_INVALID && !is_stand_in(*character))
        return length;
    *character = STAND_IN + (unsigned char)*text;
    return 1;
}

/* The text as valid UTF-8, which may hold NULs: itself, or a copy in `spare`. */
static PCRE2_SPTR make_valid(const char *text, text_buffer *spare, size_t *size)
{
    unsigned char bits = 0;

    for (*size = 0; text[*size]; ++*size)
        bits |= (unsigned char)text[*size];
    if (bits < 0x80)
        return (PCRE2_SPTR)text;
    spare->count = 0;
    for (size_t length; *text; text += length) {
        uint32_t character;

        length = decode(text, &character);
        if (is_stand_in(character))
            text_addf(spare, "\xf4\x8f%c%c", 0x80 | (character >> 6 & 0x3f), 0x80 | (character & 0x3f));
        else
            text_append(spare, character ? text : "", character ? length : 1);
    }
    *size = spare->count;
    return (PCRE2_SPTR)spare->items;
}

bool pattern_compile(const char *source, struct pattern **out, struct error *err)
{
    int cause;
    PCRE2_SIZE offset;
    size_t size;
    text_buffer spare = {0};
    PCRE2_SPTR valid = make_valid(source, &spare, &size);
    pcre2_code *code = pcre2_compile(valid, size, PCRE2_UTF | PCRE2_MATCH_INVALID_UTF | PCRE2_DOLLAR_ENDONLY,
                                     &cause, &offset, NULL);

    array_free(&spare);
    if (!code) {
        PCRE2_UCHAR reason[160];

        pcre2_get_error_message(cause, reason, sizeof reason);
        return error_set(err, "bad pattern '%.200s': %s", source, (const char *)reason);
    }
    pcre2_jit_compile(code, PCRE2_JIT_COMPLETE);
    *out = xcalloc(1, sizeof **out);
    **out = (struct pattern){
        .code = code, .match = pcre2_match_data_create(1, NULL), .limits = pcre2_match_context_create(NULL)};
    if (!(*out)->match || !(*out)->limits)
        memory_exhausted();
    return true;
}

bool pattern_is_valid(const char *source)
{
    struct pattern *pattern = NULL;
    struct error ignored;
    bool valid = pattern_compile(source, &pattern, &ignored);

    pattern_free(pattern);
    return valid;
}

void pattern_free(struct pattern *pattern)
{
    if (!pattern)
        return;
    pcre2_match_context_free(pattern->limits);
    pcre2_match_data_free(pattern->match);
    pcre2_code_free(pattern->code);
    pcre2_jit_stack_free(pattern->stack);
    array_free(&pattern->subject);
    free(pattern);
}

void pattern_distrust(struct pattern *pattern)
{
    pattern->distrusted = true;
}

static int search(struct pattern *pattern, PCRE2_SPTR text, size_t length, size_t steps)
{
    pcre2_set_match_limit(pattern->limits, (uint32_t)steps);

    int found = pcre2_match(pattern->code, text, length, 0, 0, pattern->match, pattern->limits);

    if (found != PCRE2_ERROR_JIT_STACKLIMIT || pattern->stack)
        return found;
    pattern->stack = pcre2_jit_stack_create(1, LARGE_STACK, NULL);
    pcre2_jit_stack_assign(pattern->limits, NULL, pattern->stack);
    return pcre2_match(pattern->code, text, length, 0, 0, pattern->match, pattern->limits);
}

bool pattern_matches(struct pattern *pattern, const char *text)
{
    if (pattern->failure)
        return false;

    size_t length;
    PCRE2_SPTR subject = make_valid(text, &pattern->subject, &length);
    int found = search(pattern, subject, length, pattern->distrusted ? CHEAP_LIMIT : MATCH_LIMIT);

    if (found == PCRE2_ERROR_MATCHLIMIT && pattern->distrusted &&
        pattern->costly_searches++ < COSTLY_SEARCHES)
        found =
            search(pattern, subject, length, (size_t)MATCH_LIMIT * USUAL_LENGTH / MAX(length, USUAL_LENGTH));
    pattern->failure = found < 0 && found != PCRE2_ERROR_NOMATCH ? found : 0;
    return found >= 0;
}

bool pattern_check(const struct pattern *pattern, struct error *err)
{
    if (!pattern || !pattern->failure)
        return true;
    return pattern->failure == PCRE2_ERROR_JIT_STACKLIMIT
               ? error_set(err, "a name is too long for a repeated group in the pattern; simplify it")
               : error_set(err, "the pattern backtracks too much; simplify it");
}

char *pattern_quote(const char *text)
{
    text_buffer out = {0};

    for (const char *at = text; *at;) {
        uint32_t character;
        size_t length = decode(at, &character);
        bool starts_remark =
            *at == ':' && at - text >= 2 && text_starts_with(at - 2, "//"); /* at the prompt */

        if (text_is_unsafe(character) || is_stand_in(character) || starts_remark) {
            text_addf(&out, "\\x{%x}", character);
        } else {
            text_append(&out, "\\", strchr(special, *at) != NULL);
            text_append(&out, at, length);
        }
        at += length;
    }
    return text_take(&out);
}

char *pattern_as_word(const char *quoted)
{
    text_buffer out = {0};

    for (; *quoted; quoted++)
        text_addf(&out, strchr(" \"'", *quoted) ? "\\x{%x}" : "%c", *quoted);
    return text_take(&out);
}

/* The length of a \x{...} that stands for one byte, or 0. */
static size_t read_escaped_byte(const char *source, char *byte)
{
    if (!text_starts_with(source, "\\x{"))
        return 0;

    char *end;
    unsigned long character = strtoul(source + strlen("\\x{"), &end, 16);

    *byte = (char)(character & 0xff);
    return *end == '}' && *byte && (character < 0x80 || is_stand_in(character)) ? (size_t)(end + 1 - source)
                                                                                : 0;
}

char *pattern_exact_text(const char *source)
{
    text_buffer out = {0};

    if (*source++ != '^')
        return NULL;
    while (*source) {
        char byte;
        size_t length = read_escaped_byte(source, &byte);

        if (!length) {
            length = *source == '\\' && source[1] && strchr(special, source[1]) ? 2 : 1;
            if (length == 1 && strchr(special, *source))
                break;
            byte = source[length - 1];
        }
        text_append(&out, &byte, 1);
        source += length;
    }
    if (text_equal(source, "$"))
        return text_take(&out);
    array_free(&out);
    return NULL;
}
