/* Decides which frames are the same node at the query's granularity, and what the node is called. */
#ifndef QUERY_NODES_H
#define QUERY_NODES_H

#include "query/result.h"

/* A frame in full detail. Its strings are for result_name. */
struct place {
    uint64_t address;
    uint32_t function, file, object;
    int32_t line, column, start_line;
};

struct node_table {
    struct result *result;
    struct interner keys; /* numbered like the result's nodes */
    uint32_t *by_name;    /* for each string of the profile: the node of that function, or NONE */
    uint32_t *paths;      /* for each string of the profile: its name as a path, or NONE */
    index_list generics;  /* for each name so far: what merge_generics makes of it, or NONE */
    uint32_t foreign;     /* the name NOT_MY_CODE, which no granularity blanks; or NONE */
    text_buffer label;
    struct interner grouped; /* each function, file and object met at package granularity */
    index_list packages;     /* numbered like those */
};

void node_table_init(struct node_table *table, struct result *result);
void node_table_free(struct node_table *table);

/* Trimmed as the query says, and cleaned. */
uint32_t node_table_path(struct node_table *table, uint32_t string);
/* The name that stands for all instantiations of the function; its own, if it is not generic. */
uint32_t node_table_generic(struct node_table *table, uint32_t function);
/* The place of the whole package. */
struct place node_table_package(struct node_table *table, struct place place);
frame node_table_frame(struct node_table *table, const struct place *place, bool inlined);

#endif
