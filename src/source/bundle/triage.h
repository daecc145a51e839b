/*
 * Tells captures from junk by their first bytes. The readers' own detectors are lenient, since a file that
 * the user names is meant to be a profile; most members of a bundle are not.
 */
#ifndef SOURCE_BUNDLE_TRIAGE_H
#define SOURCE_BUNDLE_TRIAGE_H

#include "format/reader.h"

enum verdict {
    VERDICT_JUNK,
    VERDICT_IF_IT_READS,
    VERDICT_CAPTURE, /* if it does not read, it is damaged */
};

/* The reader that will probably read the unpacked stream, or NULL. */
const struct reader *triage_find_reader(const struct stream *stream);
enum verdict triage_judge(const struct reader *reader, const struct stream *stream);

#endif
