/* What a recording needs from Git. Nothing here writes to a repository, not even to its index. */
#ifndef RECORD_GIT_H
#define RECORD_GIT_H

#include "record/job.h"

/* The top of the working tree that holds the folder, as a new string. */
bool git_find_top(struct job *job, const char *folder, char **top, struct error *err);
/* The commit of -against, or of its default, as a new string. A note tells which it is. */
bool git_choose_base(struct job *job, const char *top, char **commit, struct error *err);
/* Writes the commit's files, and those of its submodules, into a folder. */
bool git_export(struct job *job, const char *top, const char *commit, const char *into, struct error *err);

/* Paths from the top. A submodule, or a folder that is ignored whole, is one path. */
bool git_list_files(struct job *job, const char *top, string_list *paths, struct error *err);
bool git_list_ignored(struct job *job, const char *top, string_list *paths, struct error *err);

#endif
