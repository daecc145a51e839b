/* A table as text, JSON, CSV or Markdown. Whatever its bytes, a name stays text in each. */
#ifndef REPORT_SHEET_H
#define REPORT_SHEET_H

#include "report/report.h"

/* Where a column appears. */
enum {
    FOR_SCRIPTS = 1 << FORMAT_JSON | 1 << FORMAT_CSV,
    FOR_READERS = 1 << FORMAT_TEXT | 1 << FORMAT_MARKDOWN,
    FOR_ALL = FOR_SCRIPTS | FOR_READERS
};

struct sheet_column {
    const char *key;
    unsigned formats;
    bool is_number; /* aligned right for readers */
    /* In text. The column without a width, the name, comes last; its cell is borrowed until the row ends. */
    int gap, width;
    const char *title; /* if it is not the key */
};

struct sheet {
    FILE *out;
    enum sheet_format format;
    const struct sheet_column *columns;
    size_t column_count, column, cells, rows, fields;
    const char *name; /* of this row, in text */
};

/* As plain text within a line. It also breaks up what would become a link or a mention. */
void sheet_put_markdown(FILE *out, const char *text);

struct sheet sheet_open(const struct report *report);

/* Facts about the whole table, which only JSON has a place for. */
void sheet_fact(struct sheet *sheet, const char *key, const char *text);
void sheet_fact_number(struct sheet *sheet, const char *key, long double number);
void sheet_fact_list(struct sheet *sheet, const char *key, const string_list *texts);
typedef ARRAY(long double) number_list;
void sheet_fact_number_lists(struct sheet *sheet, const char *key, const number_list *lists, size_t count);
/* Lines above the table, which only readers get. */
void sheet_introduce(struct sheet *sheet, const char *lines);

/* Then one call for each column of each row, in order. */
void sheet_start_rows(struct sheet *sheet, const char *key, const struct sheet_column *columns, size_t count);
void sheet_text(struct sheet *sheet, const char *text);
/* Readers get `readable`, and scripts the number. */
void sheet_number(struct sheet *sheet, long double number, const char *readable);
/* The same, but null or an empty cell for a number that is not finite. */
void sheet_optional(struct sheet *sheet, long double number, const char *readable);
/* Only JSON has lists; the others join the texts. */
void sheet_list(struct sheet *sheet, const string_list *texts, const char *separator);
/* Likewise, for scripts alone. What is not finite is null, or nothing between the semicolons of CSV. */
void sheet_numbers(struct sheet *sheet, const long double *numbers, size_t count);
/* A number if it has no text. */
struct sheet_field {
    const char *key, *text;
    long double number;
};

/* For a column that only JSON has: an object, or null for no fields. */
void sheet_object(struct sheet *sheet, const struct sheet_field *fields, size_t count);
/* Only if another table follows. */
void sheet_end_rows(struct sheet *sheet);
void sheet_close(struct sheet *sheet);

static inline bool sheet_is_for_readers(const struct sheet *sheet)
{
    return FOR_READERS & 1U << sheet->format;
}

#endif
