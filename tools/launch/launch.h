// The C side of a tool's own process: its signals, and the programs that it starts.
#ifndef GYRE_TOOLS_LAUNCH_H
#define GYRE_TOOLS_LAUNCH_H

#include <quickjs.h>
#include <stdbool.h>
#include <sys/types.h>

// Runs the script of a tool, which gets `argv` from its second word on.
int tool_main(const char *script, int argc, char **argv);
// Ends the tool with a message, and the status of its own errors.
_Noreturn void tool_fail(const char *format, ...) __attribute__((format(printf, 1, 2)));

enum {
  TOOL_STREAMS = 3 // standard input, output and error
};

typedef struct {
  char *bytes; // each string ends with a NUL
  size_t size;
} tool_strings;

typedef struct {
  tool_strings arguments, environment;
  int *fds; // besides the standard streams
  size_t fd_count;
} tool_inheritance;

typedef struct {
  char **argv, **env;
  int streams[TOOL_STREAMS]; // a stream's own number stands for it as it was inherited
  bool is_detached;
} tool_launch;

extern tool_inheritance tool_inherited;
// Notes what this process was started with, before the tool or the runtime changes any of it.
void tool_keep_inheritance(char **argv);
bool tool_was_ignored(int signal);
// Starts a child with that inheritance. Returns its pid, or a negative errno value.
pid_t tool_start_program(const tool_launch *launch);

// Makes this process a tool, which signals do not kill. Returns the pipe that tells of them.
int tool_catch_signals(char **argv);
// Takes back the signals whose handlers the runtime has replaced since.
void tool_retake_signals(void);
// Stops this process with that signal, and returns when it is continued.
void tool_stop(int signal);
// Adds the global through which the tools reach their native functions.
void tool_bind(JSContext *ctx, int signal_fd);
bool tool_bind_program(JSContext *ctx, JSValueConst binding);

#endif
