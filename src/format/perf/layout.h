/* Which fields a file of `perf script` has, learned from its head, and so what each of its lines is. */
#ifndef FORMAT_PERF_LAYOUT_H
#define FORMAT_PERF_LAYOUT_H

#include "format/perf/heading.h"

struct perf_layout {
    enum claim claim;
    unsigned fields; /* that every heading has */
    bool has_headings, has_chains, has_objects;
    char indent; /* of the frames of a chain: a tab, a space or none */
};

struct perf_line {
    enum perf_line_kind {
        PERF_LINE_BLANK,
        PERF_LINE_COMMENT,
        PERF_LINE_HEADING,
        PERF_LINE_FRAME,
        PERF_LINE_SOURCE, /* of the frame before it, with -F +srcline */
        PERF_LINE_EXTRA,  /* fields of no use here, such as registers */
        PERF_LINE_RECORD, /* no sample, with options such as --show-mmap-events */
        PERF_LINE_LOSS,
        PERF_LINE_OTHER,
    } kind;
    struct perf_heading heading;
    struct perf_frame frame; /* also a heading's */
    bool has_frame;
    struct perf_text file; /* empty if perf does not know it */
    int32_t number;
};

struct perf_layout perf_layout_survey(const char *head, size_t size);
/* Cuts the blanks off the end of the text, into which `line` then points. */
void perf_layout_read(const struct perf_layout *layout, char *text, struct perf_line *line);

#define PERF_LOSS_WARNING "samples are missing, so the numbers are too low; perf says: %s"
/* Whether this is one of perf's warnings that the recording lacks samples. */
bool perf_tells_of_loss(const char *text);

#endif
