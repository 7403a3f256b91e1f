// The file `unseen` in a tool's folder: a line PATH<TAB>REASON for each program left on its libuv.
#ifndef GYRE_PRELOAD_UNSEEN_H
#define GYRE_PRELOAD_UNSEEN_H

#include <stdbool.h>

// Finds the folder in the environment.
void unseen_start(void);

// Whether a tool is attached.
bool unseen_is_wanted(void);

// The folder that holds the file, if it is wanted.
const char *unseen_folder(void);

// Whether this process may not use the tool's folder, as when it has become another user's.
bool unseen_is_shut_out(void);

// `library` is where the libuv is, or NULL if in the program. Safe in the child of a vfork().
void unseen_append(const char *program, const char *reason, const char *library);

#endif
