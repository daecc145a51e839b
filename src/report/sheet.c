#include "report/sheet.h"

#include <math.h>

static void put_json_string(FILE *out, const char *text)
{
    putc('"', out);
    for (size_t length; *text; text += length) {
        uint32_t character;

        length = text_decode(text, &character);
        if (character == TEXT_INVALID) /* JSON has no way to say it, so it is spelled out */
            fprintf(out, "\\\\x%02x", (unsigned char)*text);
        else if (text_is_unsafe(character))
            fprintf(out, "\\u%04x", character);
        else
            fprintf(out, character == '"' || character == '\\' ? "\\%.*s" : "%.*s", (int)length, text);
    }
    putc('"', out);
}

/* A spreadsheet runs a cell that begins like a formula, even in quotes, unless an apostrophe comes first. */
static void put_csv_cell(FILE *out, const char *text)
{
    char *safe = text_escaped(text);
    char first = safe[strspn(safe, " ")];
    bool formula = first && strchr("=+-@\t", first), quoted = formula || strpbrk(safe, ",;\"\t");

    fputs(formula ? "\"'" : quoted ? "\"" : "", out);
    for (const char *at = safe; *at; at++)
        fprintf(out, *at == '"' ? "\"%c" : "%c", *at);
    fputs(quoted ? "\"" : "", out);
    free(safe);
}

void sheet_put_markdown(FILE *out, const char *text)
{
    char *safe = text_escaped(text);

    for (const char *at = safe; *at; at++) {
        bool links =
            (*at == ':' && at[1] == '/') || (*at == '.' && at - safe >= 3 && text_starts_with(at - 3, "www"));

        if (strchr("<>&", *at))
            fputs(*at == '<' ? "&lt;" : *at == '>' ? "&gt;" : "&amp;", out);
        else
            fprintf(out, links || strchr("\\`*_[]|~!#$@", *at) ? "\\%c" : "%c", *at == '\t' ? ' ' : *at);
    }
    free(safe);
}

static void put_number(FILE *out, long double number)
{
    fprintf(out, number == truncl(number) ? "%.0Lf" : "%.15Lg", isfinite(number) && number != 0 ? number : 0);
}

static void put_json_list(FILE *out, const string_list *texts)
{
    putc('[', out);
    array_each (text, texts) {
        fputs(text > texts->items ? ", " : "", out);
        put_json_string(out, *text);
    }
    putc(']', out);
}

struct sheet sheet_open(const struct report *report)
{
    return (struct sheet){.out = report->out, .format = (enum sheet_format)report->settings->format};
}

static bool start_fact(struct sheet *sheet, const char *key)
{
    if (sheet->format == FORMAT_JSON)
        fprintf(sheet->out, "%s\n  \"%s\": ", sheet->fields++ ? "," : "{", key);
    return sheet->format == FORMAT_JSON;
}

void sheet_fact(struct sheet *sheet, const char *key, const char *text)
{
    if (start_fact(sheet, key))
        put_json_string(sheet->out, text);
}

void sheet_fact_number(struct sheet *sheet, const char *key, long double number)
{
    if (start_fact(sheet, key))
        put_number(sheet->out, number);
}

void sheet_fact_list(struct sheet *sheet, const char *key, const string_list *texts)
{
    if (start_fact(sheet, key))
        put_json_list(sheet->out, texts);
}

void sheet_fact_number_lists(struct sheet *sheet, const char *key, const number_list *lists, size_t count)
{
    if (!start_fact(sheet, key))
        return;
    putc('[', sheet->out);
    for (size_t i = 0; i < count; i++) {
        fputs(i ? ", [" : "[", sheet->out);
        array_each (number, &lists[i]) {
            fputs(number > lists[i].items ? ", " : "", sheet->out);
            put_number(sheet->out, *number);
        }
        putc(']', sheet->out);
    }
    putc(']', sheet->out);
}

void sheet_introduce(struct sheet *sheet, const char *lines)
{
    string_list each = text_split(sheet->format == FORMAT_MARKDOWN ? lines : "", "\n");

    fputs(sheet->format == FORMAT_TEXT ? lines : "", sheet->out);
    array_each (line, &each) {
        fputs("- ", sheet->out);
        sheet_put_markdown(sheet->out, text_trim(*line));
        putc('\n', sheet->out);
    }
    fputs(each.count ? "\n" : "", sheet->out);
    string_list_free(&each);
}

static bool shows(const struct sheet *sheet, size_t column)
{
    return sheet->columns[column].formats & 1U << sheet->format;
}

void sheet_start_rows(struct sheet *sheet, const char *key, const struct sheet_column *columns, size_t count)
{
    sheet->columns = columns;
    sheet->column_count = count;
    if (start_fact(sheet, key)) {
        putc('[', sheet->out);
        return;
    }
    for (size_t i = 0; i < count; i++)
        sheet_text(sheet,
                   sheet->format == FORMAT_TEXT && columns[i].title ? columns[i].title : columns[i].key);
    for (size_t i = 0; sheet->format == FORMAT_MARKDOWN && i < count; i++)
        fputs(!shows(sheet, i) ? "" : columns[i].is_number ? "| ---: " : "| --- ", sheet->out);
    fputs(sheet->format == FORMAT_MARKDOWN ? "|\n" : "", sheet->out);
}

/* Returns whether the cell is to be written. */
static bool start_cell(struct sheet *sheet)
{
    if (!shows(sheet, sheet->column))
        return false;
    if (sheet->format == FORMAT_JSON)
        fprintf(sheet->out, "%s\"%s\": ",
                sheet->cells  ? ", "
                : sheet->rows ? ",\n    {"
                              : "\n    {",
                sheet->columns[sheet->column].key);
    else if (sheet->format == FORMAT_CSV)
        fputs(sheet->cells ? "," : "", sheet->out);
    else if (sheet->format == FORMAT_MARKDOWN)
        fputs(sheet->cells ? " | " : "| ", sheet->out);
    sheet->cells++;
    return true;
}

static void end_cell(struct sheet *sheet)
{
    if (++sheet->column < sheet->column_count)
        return;
    if (sheet->format == FORMAT_TEXT) {
        fputs("  ", sheet->out);
        text_print(sheet->out, sheet->name);
    }
    fputs(sheet->format == FORMAT_JSON ? "}" : sheet->format == FORMAT_MARKDOWN ? " |\n" : "\n", sheet->out);
    sheet->column = sheet->cells = 0;
    sheet->rows++;
}

static void put_aligned(struct sheet *sheet, const char *text)
{
    const struct sheet_column *column = &sheet->columns[sheet->column];

    if (column->width)
        fprintf(sheet->out, "%*s%*s", column->gap, "", column->is_number ? column->width : -column->width,
                text);
    else
        sheet->name = text;
}

void sheet_text(struct sheet *sheet, const char *text)
{
    bool shown = start_cell(sheet);

    if (shown && sheet->format == FORMAT_TEXT)
        put_aligned(sheet, text);
    else if (shown)
        (sheet->format == FORMAT_JSON  ? put_json_string
         : sheet->format == FORMAT_CSV ? put_csv_cell
                                       : sheet_put_markdown)(sheet->out, text);
    end_cell(sheet);
}

void sheet_number(struct sheet *sheet, long double number, const char *readable)
{
    if (sheet_is_for_readers(sheet)) {
        sheet_text(sheet, readable);
        return;
    }
    if (start_cell(sheet))
        put_number(sheet->out, number);
    end_cell(sheet);
}

void sheet_optional(struct sheet *sheet, long double number, const char *readable)
{
    if (isfinite(number) || sheet_is_for_readers(sheet)) {
        sheet_number(sheet, number, readable);
        return;
    }
    if (start_cell(sheet) && sheet->format == FORMAT_JSON)
        fputs("null", sheet->out);
    end_cell(sheet);
}

void sheet_list(struct sheet *sheet, const string_list *texts, const char *separator)
{
    text_buffer joined = {0};

    if (sheet->format == FORMAT_JSON) {
        if (start_cell(sheet))
            put_json_list(sheet->out, texts);
        end_cell(sheet);
        return;
    }
    array_each (text, texts)
        text_join(&joined, separator, *text);
    sheet_text(sheet, text_of(&joined));
    array_free(&joined);
}

void sheet_numbers(struct sheet *sheet, const long double *numbers, size_t count)
{
    bool is_json = sheet->format == FORMAT_JSON;

    if (start_cell(sheet)) {
        putc(is_json ? '[' : '"', sheet->out);
        for (size_t i = 0; i < count; i++) {
            fputs(!i ? "" : is_json ? ", " : ";", sheet->out);
            if (isfinite(numbers[i]))
                put_number(sheet->out, numbers[i]);
            else if (is_json)
                fputs("null", sheet->out);
        }
        putc(is_json ? ']' : '"', sheet->out);
    }
    end_cell(sheet);
}

void sheet_object(struct sheet *sheet, const struct sheet_field *fields, size_t count)
{
    if (start_cell(sheet)) {
        for (size_t i = 0; i < count; i++) {
            fprintf(sheet->out, "%s\"%s\": ", i ? ", " : "{", fields[i].key);
            if (fields[i].text)
                put_json_string(sheet->out, fields[i].text);
            else
                put_number(sheet->out, fields[i].number);
        }
        fputs(count ? "}" : "null", sheet->out);
    }
    end_cell(sheet);
}

void sheet_end_rows(struct sheet *sheet)
{
    fputs(sheet->format == FORMAT_JSON ? "\n  ]" : "\n", sheet->out);
    sheet->rows = 0;
}

void sheet_close(struct sheet *sheet)
{
    if (sheet->format == FORMAT_JSON)
        fputs(sheet->rows ? "\n  ]\n}\n" : "]\n}\n", sheet->out);
}
