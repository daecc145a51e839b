/* Some profilers have no field for a frame's file or binary, and spell it out in the name. */
#ifndef SYMBOL_SPELLED_PLACE_H
#define SYMBOL_SPELLED_PLACE_H

/* New strings. The file and the binary may be empty. */
struct spelled_place {
    char *function, *file, *binary;
};

struct spelled_place spelled_place_read(const char *text);
void spelled_place_free(struct spelled_place *place);

#endif
