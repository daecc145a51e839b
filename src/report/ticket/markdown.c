#include "report/ticket/markdown.h"

static size_t longest_backticks(const char *text)
{
    size_t longest = 0;

    for (; (text = strchr(text, '`')); text += strspn(text, "`"))
        longest = MAX(longest, strspn(text, "`"));
    return longest;
}

static void put_backticks(FILE *out, size_t count)
{
    while (count--)
        putc('`', out);
}

void markdown_code(FILE *out, const char *text)
{
    size_t inside = longest_backticks(text);
    const char *pad = inside || !*text ? " " : "";

    put_backticks(out, inside + 1);
    fputs(pad, out);
    text_print(out, text);
    fputs(pad, out);
    put_backticks(out, inside + 1);
}

void markdown_block(FILE *out, const char *language, const string_list *lines)
{
    size_t fence = 3;

    array_each (line, lines)
        fence = MAX(fence, longest_backticks(*line) + 1);
    put_backticks(out, fence);
    fprintf(out, "%s\n", language);
    array_each (line, lines) {
        text_print(out, *line);
        putc('\n', out);
    }
    put_backticks(out, fence);
    putc('\n', out);
}
