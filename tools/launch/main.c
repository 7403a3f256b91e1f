// Makes this process a tool, whose JavaScript runs on the runtime.
#include "main.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "launch/launch.h"
#include "probe/probe.h"

enum {
  EXIT_TOOL_ERROR = 2
};

static int signal_fd;

void tool_fail(const char *format, ...) {
  va_list values;
  va_start(values, format);
  fputs("gyre: ", stderr);
  vfprintf(stderr, format, values);
  fputc('\n', stderr);
  va_end(values);
  _exit(EXIT_TOOL_ERROR);
}

static void bind_natives(JSContext *ctx) {
  tool_bind(ctx, signal_fd);
}

int tool_main(const char *script, int argc, char **argv) {
  tool_keep_inheritance(argv);
  signal_fd = tool_catch_signals(argv);
  // These are meant for the program, and the tool's own runtime would act on them.
  unsetenv("NODE_OPTIONS");
  unsetenv("NODE_CHANNEL_FD");
  unsetenv("NODE_PENDING_DEPRECATION");
  unsetenv("NODE_V8_COVERAGE");
  unsetenv("TZ");
  static char **arguments;
  arguments = calloc(argc + 2, sizeof *arguments);
  if (arguments == NULL)
    tool_fail("out of memory");
  arguments[0] = argv[0];
  arguments[1] = (char *)script;
  memcpy(arguments + 2, argv + 1, (argc - 1) * sizeof *argv);
  probe_observe_runtime(bind_natives);
  return rt_main(argc + 1, arguments);
}
