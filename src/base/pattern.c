#include "base/pattern.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#include "base/text.h"

/* Far more steps than a sane pattern needs on a name, and a few milliseconds at most. */
#define MATCH_LIMIT 1000000

static const char special[] = "\\.+*?()|[]{}^$";

struct pattern {
    pcre2_code *code;
    pcre2_match_data *match;
    pcre2_match_context *limits;
    bool gave_up;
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
    **out = (struct pattern){code, pcre2_match_data_create(1, NULL), pcre2_match_context_create(NULL), false};
    if (!(*out)->match || !(*out)->limits)
        memory_exhausted();
    pcre2_set_match_limit((*out)->limits, MATCH_LIMIT);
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

bool pattern_matches(struct pattern *pattern, const char *text)
{
    if (pattern->gave_up)
        return false;

    int found =
        pcre2_match(pattern->code, (PCRE2_SPTR)text, strlen(text), 0, 0, pattern->match, pattern->limits);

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
