/* Label selectors, such as {service_name="shop", pod=~"web-.*"}. */
#ifndef SOURCE_SERVER_SELECTOR_H
#define SOURCE_SERVER_SELECTOR_H

#include "base/error.h"
#include "base/text.h"

/*
 * Adds the matchers of `text` to those in `matchers`, with commas and without braces. Values get the quotes
 * that a shell has taken off. A matcher for the profile type goes to `type` instead, as a new string.
 */
bool selector_parse(const char *text, text_buffer *matchers, char **type, struct error *err);
void selector_add(text_buffer *matchers, const char *label, const char *value);

#endif
