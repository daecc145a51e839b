/* libarchive, loaded when first needed. Only this folder calls it. */
#ifndef STREAM_LIBARCHIVE_H
#define STREAM_LIBARCHIVE_H

#ifdef HAVE_ARCHIVE

#include <archive.h>
#include <archive_entry.h>

#include "base/library.h"

/* clang-format off */
#define ARCHIVE_FUNCTIONS(X) \
    X(archive_read_new) X(archive_read_free) \
    X(archive_read_open) X(archive_read_open2) X(archive_read_set_seek_callback) \
    X(archive_read_next_header) X(archive_read_header_position) \
    X(archive_read_data) X(archive_error_string) \
    X(archive_filter_bytes) X(archive_filter_code) X(archive_format) \
    X(archive_read_support_format_tar) X(archive_read_support_format_zip) \
    X(archive_read_support_format_raw) X(archive_read_support_format_empty) \
    X(archive_read_support_filter_zstd) X(archive_read_support_filter_lz4) \
    X(archive_read_support_filter_xz) X(archive_read_support_filter_bzip2) \
    X(archive_entry_pathname) X(archive_entry_filetype) \
    X(archive_entry_hardlink) X(archive_entry_is_encrypted) \
    X(archive_entry_size) X(archive_entry_size_is_set)
/* clang-format on */

struct libarchive {
    ARCHIVE_FUNCTIONS(LIBRARY_MEMBER)
};

/* Its functions can be called once libarchive_new_reader has succeeded. */
extern const struct libarchive *const libarchive;

bool libarchive_new_reader(struct archive **out, struct error *err);

#endif

#endif
