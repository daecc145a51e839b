/* The JVM knows a source file only by its package, as com/acme/Shop.java. This finds it in a checkout. */
#ifndef SYMBOL_JVM_SOURCE_H
#define SYMBOL_JVM_SOURCE_H

#include <stdbool.h>

bool jvm_is_source(const char *path);
/*
 * A new string, or NULL: the file in that folder's source sets, in whichever language. Its modules are
 * searched too if it `is_top` of the search or has a build file, since they may else be other projects.
 */
char *jvm_find_source(const char *folder, bool is_top, const char *path, bool (*is_usable)(const char *path));

#endif
