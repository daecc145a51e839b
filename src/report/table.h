/* What top, tree and peek have in common: ranked nodes under a header, with five columns of numbers. */
#ifndef REPORT_TABLE_H
#define REPORT_TABLE_H

#include "report/header.h"

struct node_report {
    const struct report *report;
    struct result *result;
    struct ranking ranking;
    struct value_format format;
    int64_t flat_sum; /* of the rows printed so far */
};

bool table_open(struct node_report *table, const struct report *report, struct trimming trimming,
                struct error *err);
void table_print_header(const struct node_report *table, enum header_style style);
void table_print_numbers(struct node_report *table, uint32_t node);
void table_close(struct node_report *table);

#endif
