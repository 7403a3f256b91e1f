// What a tool does when it starts beneath another. A program can serve only one tool, so the inner
// one steps aside if it only watches. If it steers or ends its program, it keeps that program, and
// the outer one lists it as not seen.
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli.h"
#include "unseen.h"

typedef enum {
  ONLY_WATCHES,
  STEERS,
  RUNS_NOTHING,
} role;

typedef struct {
  const char *name;
  bool has_value;
  role role;
} option;

// Those of trace and explain that run a program. test/tools/launch/nesting.test.js keeps it whole.
static const option watchers_options[] = {
    {"--for", true, STEERS},
    {"--schedule", true, STEERS},
    {"--threshold", true, ONLY_WATCHES},
    {"--fail-on-stall", true, ONLY_WATCHES},
    {"--fail-on-leak", false, ONLY_WATCHES},
    {"--ndjson", true, ONLY_WATCHES},
    {"--metrics", true, ONLY_WATCHES},
    {"--json", true, ONLY_WATCHES},
    {"--html", true, ONLY_WATCHES},
    {"--leave-out", true, ONLY_WATCHES},
    {"--perfetto", true, ONLY_WATCHES},
    {"--save", true, ONLY_WATCHES},
    {"--improved", false, ONLY_WATCHES},
    {"--explore", false, ONLY_WATCHES},
    {"--no-explore", false, ONLY_WATCHES},
};

typedef struct {
  role role;
  char **target;       // with its "--", if it has one
  const char *options; // their names, with commas between
} request;

// Takes every spelling that tools/arguments.js does: any number of dashes, and a value after "=".
static const option *find_option(const char *word) {
  word += strspn(word, "-");
  size_t length = strcspn(word, "=");
  for (size_t i = 0; i < sizeof watchers_options / sizeof *watchers_options; i++) {
    const char *name = watchers_options[i].name + strlen("--");
    if (strlen(name) == length && strncmp(word, name, length) == 0)
      return &watchers_options[i];
  }
  return NULL;
}

static request read_watchers_request(char **words) {
  request asked = {.role = ONLY_WATCHES, .options = ""};
  for (; *words != NULL && **words == '-' && strcmp(*words, "--") != 0; words++) {
    const option *found = find_option(*words);
    // --help, --pid, --from or a mistake.
    if (found == NULL || (found->has_value && strchr(*words, '=') == NULL && *++words == NULL))
      return (request){.role = RUNS_NOTHING};
    if (found->role == STEERS)
      asked.role = STEERS;
    asked.options = cli_format("%s%s%s", asked.options, *asked.options ? ", " : "", found->name);
  }
  if (*words == NULL || (strcmp(*words, "--") == 0 && words[1] == NULL))
    asked.role = RUNS_NOTHING;
  asked.target = words;
  return asked;
}

static request read_request(const char *tool, char **words) {
  if (strcmp(tool, "trace") == 0 || strcmp(tool, "explain") == 0)
    return read_watchers_request(words);
  bool is_idle = strcmp(tool, "top") == 0 || *words == NULL || strcmp(*words, "--help") == 0 ||
                 strcmp(*words, "-h") == 0;
  return (request){.role = is_idle ? RUNS_NOTHING : STEERS};
}

// A process may outlive its tool, whose folder is then gone, or with --save holds the outcome.
static bool is_beneath_tool(void) {
  unseen_start();
  return unseen_is_wanted() && access(unseen_folder(), W_OK) == 0 &&
         access(cli_format("%s/outcome", unseen_folder()), F_OK) != 0;
}

// Nobody may be reading our standard error, so tools/launch/nesting.js says it again.
static void tell_outer_tool(const char *line) {
  const char *file = cli_format("%s/stepped-aside", unseen_folder());
  int fd = open(file, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
  if (fd < 0)
    return;
  (void)!write(fd, line, strlen(line));
  close(fd);
}

static _Noreturn void step_aside(const char *tool, const request *asked) {
  bool has_options = *asked->options != '\0';
  fprintf(stderr, "gyre %s: another Gyre tool is watching, so this one only runs its program%s%s\n",
          tool, has_options ? ", without " : "", asked->options);
  if (has_options)
    tell_outer_tool(cli_format("%s\t%s\n", tool, asked->options));
  char **command = asked->target;
  if (strcmp(*command, "--") != 0)
    *--command = cli_installed("bin/gyre");
  cli_exec(command);
}

// Starts afresh, since this process joined the outer tool's record or schedule before main().
static _Noreturn void leave_outer_tool(char **argv) {
  unseen_append(cli_format("the program of an inner `gyre %s`", argv[1]),
                "a program serves one tool at a time, so give this tool that program itself", NULL);
  static const char *const variables[] = {"GYRE_RECORD", "GYRE_PLAN", "GYRE_OUTPUT", "GYRE_AGENT",
                                          "GYRE_NOTICES"};
  for (size_t i = 0; i < sizeof variables / sizeof *variables; i++)
    unsetenv(variables[i]);
  execv(cli_installed("bin/gyre"), argv);
  cli_fail(EXIT_CANNOT_RUN, "cannot start again: %m");
}

void cli_settle_nesting(char **argv) {
  if (!is_beneath_tool())
    return;
  request asked = read_request(argv[1], argv + 2);
  if (asked.role == ONLY_WATCHES)
    step_aside(argv[1], &asked);
  if (asked.role == STEERS)
    leave_outer_tool(argv);
}
