#include "report/pprof/annotation.h"

void annotation_print_heading(FILE *out, const struct value_format *format, const char *name,
                              const char *file, int64_t flat, int64_t cum)
{
    fputs("ROUTINE ======================== ", out);
    text_print(out, name);
    if (file) {
        fputs(" in ", out);
        text_print(out, file);
    }
    fprintf(out, "\n%10s %10s (flat, cum) %6s of Total\n", values_text(format, flat).text,
            values_text(format, cum).text, values_percent(format, cum).text);
}

static struct short_text value_or_dot(const struct value_format *format, int64_t value)
{
    return value ? values_text(format, value) : (struct short_text){"."};
}

void annotation_print_costs(FILE *out, const struct value_format *format, int64_t flat, int64_t cum)
{
    fprintf(out, "%10s %10s ", value_or_dot(format, flat).text, value_or_dot(format, cum).text);
}
