// The parts of the gyre command.
#ifndef GYRE_CLI_H
#define GYRE_CLI_H

#include <quickjs.h>
#include <stdbool.h>
#include <sys/types.h>

enum {
  EXIT_USAGE = 2,
  EXIT_CANNOT_RUN = 126,
  EXIT_NOT_FOUND = 127,
};

_Noreturn void cli_fail(int status, const char *format, ...) __attribute__((format(printf, 2, 3)));
// Like sprintf, into memory that is never freed.
char *cli_format(const char *format, ...) __attribute__((format(printf, 1, 2)));
// A path within the folder that holds our bin, lib and share.
char *cli_installed(const char *path);

// Has the programs that we execute load libgyre, and what the attached tools need besides.
void cli_preload(bool is_scheduled, bool is_recorded);

// The executable that a command ends up in, through #! lines and env; NULL if that cannot be told.
const char *cli_resolve_command(char **words);

// `gyre exec`, given the arguments that follow those words.
_Noreturn void cli_exec(char **arguments);

enum {
  CLI_STREAMS = 3 // standard input, output and error
};

typedef struct {
  char *bytes; // each string ends with a NUL
  size_t size;
} cli_strings;

typedef struct {
  cli_strings arguments, environment;
  int *fds; // besides the standard streams
  size_t fd_count;
} cli_inheritance;

typedef struct {
  char **argv, **env;
  int streams[CLI_STREAMS]; // a stream's own number stands for it as it was inherited
  bool is_detached;
} cli_launch;

extern cli_inheritance cli_inherited;
// Notes what this process was started with, before the tool or the runtime changes any of it.
void cli_keep_inheritance(char **argv);
bool cli_was_ignored(int signal);
// Starts a child with that inheritance. Returns its pid, or a negative errno value.
pid_t cli_start_program(const cli_launch *launch);

// Makes this process a tool, which signals do not kill. Returns the pipe that tells of them.
int cli_catch_signals(char **argv);
// Takes back the signals whose handlers the runtime has replaced since.
void cli_retake_signals(void);
// Stops this process with that signal, and returns when it is continued.
void cli_stop(int signal);
// Adds the global through which the tools reach their native functions.
void cli_bind_tools(JSContext *ctx, int signal_fd);
bool cli_bind_program(JSContext *ctx, JSValueConst binding);

// Reports the runtime's queues to the recorder and the scheduler, if a tool has attached them.
// `before_main`, unless it is null, is called once before the main script.
void cli_observe_runtime(void (*before_main)(JSContext *ctx));
// Calls `sample` whenever a native function returns that has taken more than a few milliseconds.
void cli_sample_native_calls(JSContext *ctx, void (*sample)(JSContext *ctx));

#endif
