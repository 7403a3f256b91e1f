// Chooses between the commands and running a script.
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/lsan_interface.h>
#endif

#include "cli.h"
#include "core/archive.h"
#include "launch/launch.h"
#include "main.h"
#include "probe/probe.h"

static const char *const commands[] = {"exec",    "explain", "trace",  "top",
                                       "explore", "replay",  "compile"};

enum {
  COMMAND_COUNT = sizeof commands / sizeof *commands,
  MAX_TYPO_LENGTH = 15,
};

void cli_fail(int status, const char *format, ...) {
  va_list values;
  va_start(values, format);
  fputs("gyre: ", stderr);
  vfprintf(stderr, format, values);
  fputc('\n', stderr);
  va_end(values);
  _exit(status);
}

char *cli_format(const char *format, ...) {
  char *text;
  va_list values;
  va_start(values, format);
  if (vasprintf(&text, format, values) < 0)
    cli_fail(EXIT_FAILURE, "out of memory");
  va_end(values);
#ifdef __SANITIZE_ADDRESS__
  __lsan_ignore_object(text);
#endif
  return text;
}

char *cli_installed(const char *path) {
  char program[PATH_MAX];
  if (realpath("/proc/self/exe", program) == NULL)
    cli_fail(EXIT_FAILURE, "cannot find my own files: %m");
  for (int level = 0; level < 2 && strrchr(program, '/') != NULL; level++)
    *strrchr(program, '/') = '\0';
  return cli_format("%s/%s", program, path);
}

static size_t edit_distance(const char *typed, const char *command) {
  size_t row[MAX_TYPO_LENGTH + 1], length = strlen(typed);
  for (size_t i = 0; i <= length; i++)
    row[i] = i;
  for (; *command != '\0'; command++) {
    size_t diagonal = row[0]++;
    for (size_t i = 1; i <= length; i++) {
      size_t replaced = diagonal + (typed[i - 1] != *command);
      diagonal = row[i];
      row[i] = MIN(replaced, MIN(row[i], row[i - 1]) + 1);
    }
  }
  return row[length];
}

// What the user may have meant by a word that is no command; else null.
static const char *guess_meaning(const char *word) {
  static const char *const habits[][2] = {
      {"help", "--help"}, {"version", "--version"}, {"run", "FILE"}};
  for (size_t i = 0; i < sizeof habits / sizeof *habits; i++) {
    if (strcmp(word, habits[i][0]) == 0)
      return habits[i][1];
  }
  const char *nearest = commands[0];
  for (int i = 1; i < COMMAND_COUNT; i++) {
    if (edit_distance(word, commands[i]) < edit_distance(word, nearest))
      nearest = commands[i];
  }
  return edit_distance(word, nearest) <= 2 ? nearest : NULL;
}

static void refuse_if_mistyped(const char *word) {
  if (strpbrk(word, "./-") != NULL || strlen(word) > MAX_TYPO_LENGTH || access(word, F_OK) == 0)
    return;
  const char *meant = guess_meaning(word);
  char *script = cli_format("%s.js", word);
  if (meant != NULL && access(script, F_OK) != 0)
    cli_fail(EXIT_USAGE, "there is no command or file '%s'. Did you mean 'gyre %s'?", word, meant);
  free(script);
}

static int run_tool(int argc, char **argv) {
  cli_settle_nesting(argv);
  cli_forget_preloads();
  // Its many runs inherit this, which spares each of them a pass through `gyre exec`.
  if (strcmp(argv[1], "explore") == 0)
    cli_preload(true, false);
  return tool_main(cli_installed("share/gyre/tools/main.js"), argc, argv);
}

int main(int argc, char **argv) {
  size_t archive_size;
  // A compiled program gets every argument, and `compile` is the runtime's own command.
  if (argc > 1 && rt_archive(&archive_size) == NULL && strcmp(argv[1], "compile") != 0) {
    if (strcmp(argv[1], "exec") == 0)
      cli_exec(argv + 2);
    for (int i = 0; i < COMMAND_COUNT; i++) {
      if (strcmp(argv[1], commands[i]) == 0)
        return run_tool(argc, argv);
    }
    refuse_if_mistyped(argv[1]);
  }
  probe_observe_runtime(NULL);
  return rt_main(argc, argv);
}
