/* Puts names into XML and DOT so that they stay text, whatever their bytes. */
#ifndef REPORT_GRAPH_MARKUP_H
#define REPORT_GRAPH_MARKUP_H

#include "base/text.h"

enum markup { MARKUP_XML, MARKUP_DOT_LABEL, MARKUP_DOT_TOOLTIP };

/* The longest name that a hover title shows. */
#define MARKUP_TITLE_COLUMNS 400

/* Spells out unsafe characters, and cuts with an ellipsis what is wider than `columns`. */
void markup_print(FILE *out, enum markup markup, const char *text, size_t columns);
/* The room that it needs, roughly, in a font of fixed width. */
size_t markup_measure(const char *text);
/* A new string: the name, shortened no further than it takes to fit. It may still be too wide. */
char *markup_shorten(const char *name, size_t columns);

#endif
