// The parts of the gyre command.
#ifndef GYRE_CLI_H
#define GYRE_CLI_H

#include <quickjs.h>
#include <stdbool.h>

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

// Makes this process a tool, which signals do not kill. Returns the pipe that tells of them.
int cli_catch_signals(char **argv);
// Ignores what the tool that started this process was told to ignore, as by nohup. Spawning had
// reset that.
void cli_restore_ignored_signals(void);
// Adds the global through which the tools reach their native functions.
void cli_bind_tools(JSContext *ctx, int signal_fd);

// Reports the runtime's queues to the recorder and the scheduler, if a tool has attached them.
// `before_main`, unless it is null, is called once before the main script.
void cli_observe_runtime(void (*before_main)(JSContext *ctx));
// Calls `sample` whenever a native function returns that has taken more than a few milliseconds.
void cli_sample_native_calls(JSContext *ctx, void (*sample)(JSContext *ctx));

#endif
