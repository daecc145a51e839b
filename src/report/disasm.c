/* disasm: instructions with flat and cum beside each. */
#include <inttypes.h>

#include "query/assembly.h"
#include "query/subject.h"
#include "report/values.h"

#define INSTRUCTION_WIDTH 40

static struct short_text value_or_dot(const struct result *result, const struct value_format *format,
                                      struct amount amount)
{
    int64_t value = amount_shown(result, amount);

    return value ? values_text(format, value) : (struct short_text){"."};
}

static void print_symbol(FILE *out, const struct result *result, const struct value_format *format,
                         const struct symbol_code *symbol)
{
    int64_t cum = result_net(result, symbol->cum);

    fputs("ROUTINE ======================== ", out);
    text_print(out, symbol->name);
    fprintf(out, "\n%10s %10s (flat, cum) %6s of Total\n",
            values_text(format, result_net(result, symbol->flat)).text, values_text(format, cum).text,
            values_percent(format, cum).text);
    for (size_t i = 0; i < symbol->instructions.count; i++) {
        const struct instruction *instruction = &symbol->instructions.items[i];
        char *text = instruction->place
                         ? xformat("%-*s ;%s", INSTRUCTION_WIDTH, instruction->text, instruction->place)
                         : xstrdup(instruction->text);

        fprintf(out, "%10s %10s %10" PRIx64 ": ", value_or_dot(result, format, symbol->costs[i].flat).text,
                value_or_dot(result, format, symbol->costs[i].cum).text, instruction->address);
        text_print(out, text);
        putc('\n', out);
        free(text);
    }
}

bool report_disasm(const struct report *report, struct error *err)
{
    struct query query = assembly_query(&report->settings->query);
    struct result *result = NULL;
    assembly symbols = {0};
    bool *wanted = NULL;
    bool ok = cache_get(report->cache, &query, &result, err) &&
              subject_match(result, report->argument, false, &wanted, err) &&
              assembly_gather(&symbols, result, wanted, &(struct binary_search){.program = report->program},
                              report->settings->intel_syntax, report->cache->progress, err);

    if (ok) {
        struct value_format format = values_each(result, report->settings);

        fprintf(report->out, "Total: %s\n", values_text(&format, result->total).text);
        array_each (symbol, &symbols)
            print_symbol(report->out, result, &format, symbol);
    }
    assembly_free(&symbols);
    free(wanted);
    result_release(result);
    return ok;
}
