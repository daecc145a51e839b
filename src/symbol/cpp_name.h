/* C++ names as a demangler or debug information spells them. */
#ifndef SYMBOL_CPP_NAME_H
#define SYMBOL_CPP_NAME_H

#include "base/text.h"

/*
 * Whether the name is known to be C++, by its source file, which may be "", or by what no other language
 * writes. The rest of a profile has no say, so a function has the same name in every profile.
 */
bool cpp_name_is_certain(const char *name, const char *file);
/* A new string, without what "<" or "(" opens after a name. So (anonymous namespace) stays. */
char *cpp_name_drop_groups(const char *name, const char *openers);

#endif
