/* Paths as text. Nothing here looks at the file system. */
#ifndef BASE_PATH_H
#define BASE_PATH_H

/* What follows the last slash. */
const char *path_base(const char *path);
/* A new string without ".", "..", or doubled and trailing slashes. The empty path stays empty. */
char *path_clean(const char *path);

#endif
