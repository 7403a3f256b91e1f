// Turns an engine's frames into the text that a record keeps of a stack: the built-in functions
// that were called, the package that called them, and the program's own frames however far down
// they are.
#ifndef GYRE_PROBE_STACK_H
#define GYRE_PROBE_STACK_H

#include <stdbool.h>
#include <stddef.h>

#include "schedule/agent.h"

typedef struct {
  const char *name;
  const char *file; // not terminated; null for a native function
  size_t file_length;
  int line, column;
} probe_frame;

// Start with zeros and a limit.
typedef struct {
  int limit, seen;
  gy_site *site;     // if it is set, only this is filled in, and frames need no lines
  bool reads_all;    // also beyond the frames that it keeps
  bool is_for_steps; // it keeps many of the program's own frames, and few others
  int builtins, packages, own, left_out;
  bool top_is_own; // no package was between the program and the built-ins
  bool is_loading; // a module loader is on the stack
  bool is_console;
  bool is_then, is_race; // among the innermost native functions
  size_t length, held_length;
  char text[2048];
  char held[512]; // the latest frame in a package: the outermost one is kept
} probe_stack;

// Gives `stack` the present frames, innermost first, for as long as it wants them.
typedef void probe_walker(probe_stack *stack);

// Returns whether more are wanted.
bool probe_stack_add(probe_stack *stack, const probe_frame *frame);
// Adds the frame that is being held. Call it after the last.
void probe_stack_release(probe_stack *stack);

#endif
