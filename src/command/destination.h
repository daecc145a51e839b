/* Which file a report goes to, so that neither a source nor an earlier report is lost to it. */
#ifndef COMMAND_DESTINATION_H
#define COMMAND_DESTINATION_H

#include "base/output.h"
#include "command/commands.h"

/* Fails if the descriptor, such as a redirected standard output, leads to an open source. */
bool destination_check_descriptor(const struct session *session, int descriptor, struct error *err);
/* Fails if a report could not be written there, and leaves the file as it is. "" passes, and so does a file
 * right inside `coming`, a folder that is yet to be made, or NULL. */
bool destination_check_path(const char *path, const char *coming, struct error *err);
/* Whether `output` names a file with earlier reports which this one cannot share, as one is binary. */
bool destination_is_taken(const struct session *session, const struct request *request);
/* Opens what `output` names, or a file with a new name if that is nothing or is taken. */
bool destination_open(const struct session *session, const struct request *request, struct output *output,
                      struct error *err);
/* Call once the report has arrived at `path`. */
void destination_remember(struct session *session, const struct request *request, const char *path);

#endif
