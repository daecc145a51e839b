/* Tells pprof from other binary data. Protobuf has no magic number, and a damaged profile must be known too.
 */
#ifndef FORMAT_PPROF_DETECT_H
#define FORMAT_PPROF_DETECT_H

#include "format/reader.h"

/* Of the Profile message. */
enum {
    FIELD_SAMPLE_TYPE = 1,
    FIELD_SAMPLE = 2,
    FIELD_LOCATION = 4,
    FIELD_FUNCTION = 5,
    FIELD_STRING = 6,
    FIELD_PERIOD_TYPE = 11,
    FIELD_COMMENT = 13,
    FIELD_LAST = 15,
};

enum claim pprof_detect(const char *head, size_t size);

#endif
