// Starting a program in a new process.
#ifndef GYRE_PROCESS_LAUNCH_H
#define GYRE_PROCESS_LAUNCH_H

#include <uv.h>

typedef struct {
  int child_fd;  // what the child gets at this number; -1 for nothing, or /dev/null if it is 0 to 2
  int parent_fd; // our end, if this is a new pipe; else -1
  int moved_fd;  // for the child's own use
} gy_stdio;

// Returns the child's pid once it runs the program, or an error once it has been reaped.
int gy_launch(const uv_process_options_t *options, gy_stdio *stdio, int stdio_count);

#endif
