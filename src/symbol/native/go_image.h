/* Finds in an ELF file what Go's line table needs. */
#ifndef SYMBOL_NATIVE_GO_IMAGE_H
#define SYMBOL_NATIVE_GO_IMAGE_H

#include "symbol/native/elfutils.h"
#include "symbol/native/go_table.h"

#ifdef HAVE_DW

/* False, with nothing to free, unless it is a Go program. Borrows the file. */
bool go_image_read(struct go_image *image, Elf *elf);
void go_image_free(struct go_image *image);
/* A new string: the id that `go tool buildid` prints, or "". */
char *go_image_build_id(Elf *elf);

#endif
#endif
