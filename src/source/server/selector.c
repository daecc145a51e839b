#include "source/server/selector.h"

#define BLANK " \t\r\n"
#define QUOTES "\"'`"

static void add_quoted(text_buffer *out, const char *value, size_t length)
{
    text_add(out, "\"");
    for (const char *at = value; at < value + length; at++)
        text_addf(out, (unsigned char)*at < ' ' ? "\\x%02x" : strchr("\"\\", *at) ? "\\%c" : "%c", *at);
    text_add(out, "\"");
}

void selector_add(text_buffer *matchers, const char *label, const char *value)
{
    text_join(matchers, ",", label);
    text_add(matchers, "=");
    add_quoted(matchers, value, strlen(value));
}

/* Of a text in quotes, or else up to one of `ends`; 0 if the quote is never closed. */
static size_t measure_word(const char *text, const char *ends)
{
    if (!*text || !strchr(QUOTES, *text))
        return strcspn(text, ends);
    for (const char *at = text + 1; *at; at += *at == '\\' && *text != '`' && at[1] ? 2 : 1)
        if (*at == *text)
            return (size_t)(at - text) + 1;
    return 0;
}

static size_t measure_operator(const char *text)
{
    if (text_starts_with(text, "=~") || text_starts_with(text, "!~") || text_starts_with(text, "!="))
        return 2;
    return *text == '=';
}

static bool take_matcher(const char **text, text_buffer *matchers, char **type)
{
    const char *label = *text;
    size_t label_length = measure_word(label, "=!,{}" BLANK);
    const char *sign = label + label_length + strspn(label + label_length, BLANK);
    size_t sign_length = measure_operator(sign);
    const char *value = sign + sign_length + strspn(sign + sign_length, BLANK);
    size_t length = measure_word(value, ",}" BLANK);

    if (!label_length || !sign_length || !length)
        return false;

    size_t quotes = strchr(QUOTES, *value) != NULL;

    *text = value + length + strspn(value + length, BLANK);
    if (text_starts_with(label, "__profile_type__") && sign_length == 1) {
        free(*type);
        *type = xstrndup(value + quotes, length - 2 * quotes);
        return true;
    }
    text_addf(matchers, "%s%.*s%.*s", matchers->count ? "," : "", (int)label_length, label, (int)sign_length,
              sign);
    if (quotes)
        text_append(matchers, value, length);
    else
        add_quoted(matchers, value, length);
    return true;
}

bool selector_parse(const char *text, text_buffer *matchers, char **type, struct error *err)
{
    const char *at = text + strspn(text, BLANK), *end = *at == '{' ? "}" : "";
    bool ok = true;

    for (at += *at == '{'; ok && *(at += strspn(at, "," BLANK)) != *end;)
        ok = take_matcher(&at, matchers, type) && (*at == ',' || *at == *end);
    return (ok && text_equal(at, end)) ||
           error_set(err,
                     "the selector is not of the form {service_name=\"shop\",pod=~\"web-.*\"}; in a shell, "
                     "put the whole source in single quotes");
}
