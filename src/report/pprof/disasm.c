/* disasm: instructions with flat and cum beside each. */
#include <inttypes.h>

#include "analysis/assembly.h"
#include "query/subject.h"
#include "report/pprof/annotation.h"

#define INSTRUCTION_WIDTH 40

static void print_symbol(FILE *out, const struct result *result, const struct value_format *format,
                         const struct symbol_code *symbol)
{
    annotation_print_heading(out, format, symbol->name, NULL, result_net(result, symbol->flat),
                             result_net(result, symbol->cum));
    for (size_t i = 0; i < symbol->instructions.count; i++) {
        const struct instruction *instruction = &symbol->instructions.items[i];
        char *text = instruction->place
                         ? xformat("%-*s ;%s", INSTRUCTION_WIDTH, instruction->text, instruction->place)
                         : xstrdup(instruction->text);

        annotation_print_costs(out, format, amount_shown(result, symbol->costs[i].flat),
                               amount_shown(result, symbol->costs[i].cum));
        fprintf(out, "%10" PRIx64 ": ", instruction->address);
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
