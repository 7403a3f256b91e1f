#include "agent_option.h"

#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
  // From Node 25, which has this V8, the permission model lets Node read what --require names.
  V8_THAT_ALLOWS_AGENT = 14
};

// Reads a word as Node does, with its quotes and escapes, and returns its end.
static const char *read_word(const char *at, char word[PATH_MAX]) {
  size_t length = 0;
  for (bool is_quoted = false; *at != '\0' && (is_quoted || *at != ' '); at++) {
    if (*at == '"') {
      is_quoted = !is_quoted;
      continue;
    }
    at += is_quoted && at[0] == '\\' && at[1] != '\0';
    if (length < PATH_MAX - 1)
      word[length++] = *at;
  }
  word[length] = '\0';
  return at;
}

// Returns where the first such option starts, or NULL. tools/launch/target.js writes them.
static const char *find(const char *options, char path[PATH_MAX], const char **end) {
  static const char option[] = "--require ", file[] = "/gyre-agent.js";
  for (const char *at = options; (at = strstr(at, option)) != NULL; at = *end) {
    *end = read_word(at + strlen(option), path);
    if (strlen(path) >= strlen(file) && strcmp(path + strlen(path) - strlen(file), file) == 0)
      return at;
  }
  return NULL;
}

bool agent_option_is_lost(const char *options) {
  char path[PATH_MAX];
  int saved_errno = errno;
  bool is_lost = false;
  while (!is_lost && find(options, path, &options) != NULL)
    is_lost = access(path, R_OK) != 0;
  errno = saved_errno;
  return is_lost;
}

void agent_option_remove(char *options) {
  char path[PATH_MAX];
  for (const char *start, *end; (start = find(options, path, &end)) != NULL;) {
    end += *end == ' ';
    char *at = options + (start - options);
    memmove(at, end, strlen(end) + 1);
    // Else /proc/PID/environ would show the old tail as another variable.
    memset(at + strlen(at), 0, end - start);
  }
}

static bool is_permission_flag(const char *word) {
  return strcmp(word, "--permission") == 0 || strcmp(word, "--experimental-permission") == 0;
}

static bool asks_for_permissions(char **argv, const char *options) {
  char word[PATH_MAX];
  while (*options != '\0') {
    options = read_word(options + strspn(options, " "), word);
    if (is_permission_flag(word))
      return true;
  }
  // What follows the script is the script's. A word after an option may be that option's value.
  for (bool may_be_value = false; *++argv != NULL && (**argv == '-' || may_be_value);) {
    if (is_permission_flag(*argv))
      return true;
    may_be_value = **argv == '-' && strchr(*argv, '=') == NULL;
  }
  return false;
}

// 0 if this program is not Node.
static long v8_major_version(void) {
  const char *(*version)(void) = dlsym(RTLD_DEFAULT, "_ZN2v82V810GetVersionEv");
  if (version == NULL)
    dlerror(); // the program must not find our error
  return version != NULL ? strtol(version(), NULL, 10) : 0;
}

// glibc gives constructors the arguments of main().
__attribute__((constructor)) static void remove_if_forbidden(int argc, char **argv) {
  char *options = getenv("NODE_OPTIONS");
  if (options == NULL || argc < 1)
    return;
  int saved_errno = errno;
  if (agent_option_is_lost(options)) {
    agent_option_remove(options);
  } else if (asks_for_permissions(argv, options)) {
    long version = v8_major_version();
    if (version > 0 && version < V8_THAT_ALLOWS_AGENT)
      agent_option_remove(options);
  }
  errno = saved_errno;
}
