/* Reads a list of files on two threads, and gives them back in order, so that no result depends on timing. */
#ifndef SOURCE_FILE_QUEUE_H
#define SOURCE_FILE_QUEUE_H

#include "base/progress.h"
#include "profile/profile.h"

/* Called from either thread. */
typedef bool file_reader(const void *context, const char *name, const struct progress *progress,
                         struct profile **out, struct error *err);

struct file_queue;

/* Takes the names, which must be regular files: a pipe could keep the thread waiting for ever. */
struct file_queue *file_queue_start(string_list names, file_reader *read, const void *context);
/* Reads any file; from the queue, if it is the next one there. */
bool file_queue_read(struct file_queue *queue, const char *name, const struct progress *progress,
                     struct profile **out, struct error *err);
void file_queue_free(struct file_queue *queue);

#endif
