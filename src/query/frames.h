/* The first step of a query: for each location, the frames that the filters leave, and its marks. */
#ifndef QUERY_FRAMES_H
#define QUERY_FRAMES_H

#include "query/identity/identity.h"
#include "query/nodes.h"
#include "symbol/ownership.h"

struct marked_place {
    struct place place;
    uint32_t marks;
    int32_t base_line; /* as in a node */
    uint32_t base_file;
    uint32_t index; /* among the lines of its location */
};

struct frame_table {
    struct result *result;
    bool keeps_only_own;
    struct name_filter filter;
    struct node_table nodes;
    struct ownership ownership;
    index_list marks;         /* numbered like the result's spans */
    index_list base_marks;    /* and like its base_spans */
    struct identity identity; /* only in a comparison */
    uint32_t matched;         /* every mark that something earned */
    struct interner tag_frames;
    ARRAY(struct marked_place) lines;
};

/* Fills the result's spans, frames and nodes. */
bool frame_table_build(struct frame_table *table, struct result *result, bool keeps_only_own,
                       const struct progress *progress, struct error *err);
/* A made-up location for the value of a label, which is filtered like any other. */
uint32_t frame_table_tag(struct frame_table *table, const char *key, const char *value);
/* A made-up location that no filter or granularity touches. Call it after all tags. */
uint32_t frame_table_made_up(struct frame_table *table, const char *name);
bool frame_table_finish(struct frame_table *table, struct error *err);
void frame_table_free(struct frame_table *table);

/* For each location, its marks on the row's side. */
static inline const uint32_t *frame_table_marks(const struct frame_table *table, const struct row *row)
{
    return result_reads_as_base(table->result, row) ? table->base_marks.items : table->marks.items;
}

#endif
