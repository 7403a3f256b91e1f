// The parts of the gyre command.
#ifndef GYRE_CLI_H
#define GYRE_CLI_H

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
// Drops the libraries of any installation, since a tool needs its own.
void cli_forget_preloads(void);

// The executable that a command ends up in, through #! lines and env; NULL if that cannot be told.
const char *cli_resolve_command(char **words);

// Returns only if the tool that `argv` names is not beneath another, or will run no program.
void cli_settle_nesting(char **argv);

// `gyre exec`, given the arguments that follow those words.
_Noreturn void cli_exec(char **arguments);

#endif
