// `gyre exec -- PROGRAM`: becomes PROGRAM, with libgyre preloaded.
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli.h"
#include "named.h"
#include "program.h"

static const char help[] =
    "Usage: gyre exec -- PROGRAM [ARG...]\n"
    "\n"
    "Runs PROGRAM, and the programs that it starts, on libgyre in place of libuv.\n"
    "Programs that do not use libuv run as usual, and so does a child whose libuv\n"
    "cannot be replaced. If PROGRAM's own cannot be, it is refused with status 126.\n"
    "\n"
    "  -h, --help                print this\n"
    "\n"
    "GYRE_POLLER=epoll or GYRE_POLLER=uring forces one poller.\n";

// Only this program is ever refused: here if it will load nothing of ours, else by what it loads.
static void name_program(char **arguments) {
  const char *path = cli_resolve_command(arguments);
  char identity[NAMED_IDENTITY_BYTES] = "";
  struct stat status;
  if (path != NULL && stat(path, &status) == 0) {
    const char *reason = program_obstacle(path);
    if (reason != NULL)
      cli_fail(EXIT_CANNOT_RUN, "cannot replace the libuv in %s: %s", path, reason);
    format_identity(identity, &status);
  }
  if (setenv(NAMED_VARIABLE, identity, true) != 0)
    cli_fail(EXIT_CANNOT_RUN, "cannot set %s: %m", NAMED_VARIABLE);
}

void cli_exec(char **arguments) {
  if (*arguments != NULL && (strcmp(*arguments, "--help") == 0 || strcmp(*arguments, "-h") == 0)) {
    fputs(help, stdout);
    exit(EXIT_SUCCESS);
  }
  if (*arguments != NULL && strcmp(*arguments, "--") == 0)
    arguments++;
  else if (*arguments != NULL && **arguments == '-')
    cli_fail(EXIT_USAGE, "exec has no option %s (see gyre exec --help)", *arguments);
  if (*arguments == NULL)
    cli_fail(EXIT_USAGE, "exec needs a program to run: gyre exec -- PROGRAM [ARG...]");
  const char *poller = getenv("GYRE_POLLER");
  if (poller != NULL && *poller != '\0' && strcmp(poller, "epoll") != 0 &&
      strcmp(poller, "uring") != 0)
    cli_fail(EXIT_USAGE, "GYRE_POLLER must be epoll or uring, not '%s'", poller);

  name_program(arguments);
  cli_preload(getenv("GYRE_PLAN") != NULL, getenv("GYRE_RECORD") != NULL);
  execvp(*arguments, arguments);
  cli_fail(errno == ENOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_RUN, "cannot run %s: %m", *arguments);
}
