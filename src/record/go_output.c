#include "record/go_output.h"

#include <math.h>

#include "base/text.h"

/* "BenchmarkName-8 \t 100\t 12.5 ns/op\t 3 B/op". Only a name known beforehand tells whether -8 is part of
 * it. */
static void add_result(benchmark_list *results, const char *name, const char *line)
{
    const char *at = strstr(line, name);

    if (!at || benchmarks_find(results, name))
        return;
    at += strlen(name);
    if (*at == '-')
        at += 1 + strspn(at + 1, "0123456789");
    at += strspn(at, " ");

    char *end;
    struct benchmark result = {.iterations = strtod(at, &end), .per_op = {NAN, NAN, NAN}};

    if (*at != '\t' || *end != '\t' || !(result.iterations >= 1))
        return;

    string_list words = text_split(end, " \t");

    for (size_t i = 1; i < words.count; i++)
        for (int unit = 0; unit < PER_OP_COUNT; unit++)
            if (text_equal(words.items[i], per_op_units[unit]))
                result.per_op[unit] = strtod(words.items[i - 1], NULL);
    result.name = xstrdup(name);
    array_push(results, result);
    string_list_free(&words);
}

benchmark_list go_output_results(const char *output, size_t size)
{
    benchmark_list results = {0};
    char *text = xcalloc(size + 1, 1);

    for (size_t i = 0; i < size; i++)
        text[i] = (char)(output[i] ? output[i] : ' ');

    /* Each name comes alone first, though maybe after an unfinished line of someone else's. */
    const char *announced = NULL;

    for (char *rest = text, *line; (line = strsep(&rest, "\n"));) {
        const char *name = strstr(line, "Benchmark");

        if (name && !strpbrk(name, " \t"))
            announced = name;
        else if (announced)
            add_result(&results, announced, line);
    }
    free(text);
    return results;
}

char *go_output_pattern(const char *name)
{
    text_buffer pattern = {0};

    text_add(&pattern, "^");
    for (const char *at = name; *at; at++)
        if (*at == '/')
            text_add(&pattern, "$/^");
        else
            text_addf(&pattern, strchr("\\.+*?()|[]{}^$", *at) ? "\\%c" : "%c", *at);
    text_add(&pattern, "$");
    return text_take(&pattern);
}
