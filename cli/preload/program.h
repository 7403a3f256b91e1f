// What a program's file shows before it is executed. All of this is safe in the child of a vfork().
#ifndef GYRE_PRELOAD_PROGRAM_H
#define GYRE_PRELOAD_PROGRAM_H

#include <limits.h>
#include <stdbool.h>

enum {
  // The kernel's limits.
  MAX_INTERPRETERS = 4,
  SCRIPT_LINE_BYTES = 256,
};

typedef struct {
  char interpreter[SCRIPT_LINE_BYTES];
  char argument[SCRIPT_LINE_BYTES]; // the rest of the line, which may be empty
} script_line;

// Searches as execvp() does. `search` is the value of PATH, or NULL.
bool program_find(const char *name, const char *search, char path[PATH_MAX]);

// False if the file has no #! line. `path` may point into `line`.
bool program_read_script(const char *path, script_line *line);

// If the program has a libuv but will load nothing that we preload, the reason; else NULL.
const char *program_obstacle(const char *path);

#endif
