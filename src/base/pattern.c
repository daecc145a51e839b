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

static const char special[] = "\\.+*?()|[]{}^$";

struct pattern {
    pcre2_code *code;
    pcre2_match_data *match;
    pcre2_match_context *limits;
    bool gave_up, distrusted;
    unsigned costly_searches;
};

bool pattern_compile(const char *source, struct pattern **out, struct error *err)
{
    int cause;
    PCRE2_SIZE offset;
    pcre2_code *code =
        pcre2_compile((PCRE2_SPTR)source, PCRE2_ZERO_TERMINATED,
                      PCRE2_UTF | PCRE2_MATCH_INVALID_UTF | PCRE2_DOLLAR_ENDONLY, &cause, &offset, NULL);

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
    free(pattern);
}

void pattern_distrust(struct pattern *pattern)
{
    pattern->distrusted = true;
}

static int search(struct pattern *pattern, const char *text, size_t length, size_t steps)
{
    pcre2_set_match_limit(pattern->limits, (uint32_t)steps);
    return pcre2_match(pattern->code, (PCRE2_SPTR)text, length, 0, 0, pattern->match, pattern->limits);
}

bool pattern_matches(struct pattern *pattern, const char *text)
{
    if (pattern->gave_up)
        return false;

    size_t length = strlen(text);
    int found = search(pattern, text, length, pattern->distrusted ? CHEAP_LIMIT : MATCH_LIMIT);

    if (found == PCRE2_ERROR_MATCHLIMIT && pattern->distrusted &&
        pattern->costly_searches++ < COSTLY_SEARCHES)
        found = search(pattern, text, length, (size_t)MATCH_LIMIT * USUAL_LENGTH / MAX(length, USUAL_LENGTH));
    pattern->gave_up = found < 0 && found != PCRE2_ERROR_NOMATCH;
    return found >= 0;
}

bool pattern_check(const struct pattern *pattern, struct error *err)
{
    return !pattern || !pattern->gave_up || error_set(err, "the pattern backtracks too much; simplify it");
}

char *pattern_quote(const char *text)
{
    text_buffer out = {0};

    while (*text) {
        uint32_t character;
        size_t length = text_decode(text, &character);

        if (character == TEXT_INVALID) /* no pattern can match such a byte, so stop before it */
            break;
        if (text_is_unsafe(character)) {
            text_addf(&out, "\\x{%x}", character);
        } else {
            text_append(&out, "\\", strchr(special, *text) != NULL);
            text_append(&out, text, length);
        }
        text += length;
    }
    return text_take(&out);
}

char *pattern_exact_text(const char *source)
{
    text_buffer out = {0};

    if (*source++ != '^')
        return NULL;
    for (; *source; source++) {
        if (*source == '\\' && source[1] && strchr(special, source[1]))
            source++;
        else if (strchr(special, *source))
            break;
        text_append(&out, source, 1);
    }
    if (text_equal(source, "$"))
        return text_take(&out);
    array_free(&out);
    return NULL;
}
