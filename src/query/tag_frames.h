/* tagroot and tagleaf: the values of labels, as frames at either end of each stack. */
#ifndef QUERY_TAG_FRAMES_H
#define QUERY_TAG_FRAMES_H

#include "query/frames.h"

/* Points each of the result's rows at a longer stack, if the query asks for any. */
void tag_frames_add(struct frame_table *table);

#endif
