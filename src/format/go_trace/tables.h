/* What the events of a generation refer to: its strings, its stacks and its clock. */
#ifndef FORMAT_GO_TRACE_TABLES_H
#define FORMAT_GO_TRACE_TABLES_H

#include "format/go_trace/generation.h"
#include "profile/builder.h"

struct trace_string {
    struct wire bytes;
    uint32_t interned; /* NONE until it is used: the messages of trace.Log never are */
};

struct trace_tables {
    struct builder *builder;
    struct interner string_ids, stack_ids;
    ARRAY(struct trace_string) strings;
    index_list stacks;
    double tick_nanos;
    uint64_t wall_ticks;
    int64_t wall_nanos; /* since the epoch, at wall_ticks; 0 before Go 1.25 */
};

/* The tables borrow the generation. Free them after a failure too. */
bool tables_read(struct trace_tables *tables, const struct generation *generation, struct builder *builder,
                 struct error *err);
void tables_free(struct trace_tables *tables);

/* These give what the profile calls a string or a stack. Id 0 is the empty string, or the stack NONE. */
bool tables_string(struct trace_tables *tables, uint64_t id, uint32_t *string, struct error *err);
bool tables_stack(const struct trace_tables *tables, uint64_t id, uint32_t *stack, struct error *err);

/* Small enough that two such times can be added. */
bool tables_nanos(const struct trace_tables *tables, uint64_t ticks, int64_t *nanos, struct error *err);

#endif
