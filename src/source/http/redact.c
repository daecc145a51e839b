/* Takes credentials out of text that is about to be shown or saved. */
#include "source/http/fetch.h"
#include "source/server/address.h"

#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"

/* With a mistyped scheme or no port it is no URL, but its password is still one. Returns the scheme's length.
 */
static size_t parse_near_miss(const char *text, struct url *url, bool *parsed)
{
    const char *scheme_end = strstr(text, "://"), *rest = scheme_end ? scheme_end + 3 : text;
    size_t login = strcspn(rest, "@/");
    char *mended = xformat("http://%s", rest);

    *parsed = (scheme_end || (rest[login] == '@' && memchr(rest, ':', login))) && url_parse(mended, url);
    free(mended);
    return (size_t)(rest - text);
}

/* A new string, or NULL if there is nothing to take out. Its selector may hold the marks that divide a URL.
 */
static char *redact_server(const char *text)
{
    struct address address;
    char *name = address_parse(text, &address, &(struct error){0}) && url_has_credentials(&address.url)
                     ? address_spell(&address, false)
                     : NULL;

    address_free(&address);
    return name;
}

/* The URL may follow "option=", and stand in quotes or brackets. */
static void add_redacted_word(text_buffer *out, const char *word, size_t length)
{
    size_t start = strspn(word, LETTERS "-_+"), end = length;
    struct url url;

    start = word[start] == '=' ? start + 1 : 0;
    start += strspn(word + start, "'\"(<");
    while (end > start && strchr("'\")>:,", word[end - 1]))
        end--;

    char *candidate = xstrndup(word + start, end - start);
    char *server = redact_server(candidate);

    if (server) {
        text_addf(out, "%.*s%s%.*s", (int)start, word, server, (int)(length - end), word + end);
        free(server);
        free(candidate);
        return;
    }

    bool is_url = url_parse(candidate, &url), parsed = is_url;

    start += is_url ? 0 : parse_near_miss(candidate, &url, &parsed);

    if (parsed && url_has_credentials(&url)) {
        char *name = url_format_public(&url);

        text_addf(out, "%.*s%s%.*s", (int)start, word, name + (is_url ? 0 : strlen("http://")),
                  (int)(length - end), word + end);
        free(name);
    } else {
        text_append(out, word, length);
    }
    if (parsed)
        url_free(&url);
    free(candidate);
}

char *fetch_redact(const char *text)
{
    text_buffer out = {0};

    while (*text) {
        size_t word = url_word_length(text), gap = strspn(text + word, " \t\r\n");

        if (text_starts_with(text + strspn(text, "-"), "header=") || text_starts_with(text, "-header ")) {
            text_addf(&out, "%.*s***", (int)strcspn(text, "= ") + 1, text); /* its value may have spaces */
            break;
        }
        add_redacted_word(&out, text, word);
        text_append(&out, text + word, gap);
        text += word + gap;
    }
    return text_take(&out);
}
