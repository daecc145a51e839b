/* The syntax of one line of a goroutine dump, trimmed and without its log prefix. */
#ifndef FORMAT_GO_TEXT_DUMP_LINE_H
#define FORMAT_GO_TEXT_DUMP_LINE_H

#include "format/go_text/syntax.h"

/* "goroutine 7 gp=0xc000007c00 m=nil [select, 4 minutes] {job: export}:" */
struct dump_header {
    const char *start; /* after what a logger may have put before it */
    int64_t id;
    const char *state, *state_end; /* with the details after its commas */
    const char *labels;            /* or NULL */
};

bool dump_parse_header(const char *line, struct dump_header *header);
/* One that ends before its "]:". It has only an id. */
bool dump_parse_broken_header(const char *line, struct dump_header *header);
/* Adds the state, the wait and the goroutine's own labels. False if those do not read. */
bool dump_add_labels(const struct dump_header *header, struct builder *builder, struct go_sample *sample);

/* "main.(*T).run(0xc000010000, {0x1, 0x2})" or "created by main.main in goroutine 1" */
struct dump_call {
    const char *name;
    size_t length;
    bool is_inlined, is_creator;
    bool is_doubtful; /* its arguments are not as Go prints them */
};

bool dump_parse_call(const char *line, struct dump_call *call);
/* The colon of "main.go:12 +0x1d", or NULL. A log's line may end in ":12" too, so that alone is too little.
 */
const char *dump_parse_place(const char *line, bool is_indented, int32_t *number);
/* "panic: ", "SIGQUIT: " and others that come before the first goroutine. */
bool dump_is_opening(const char *line);

#endif
