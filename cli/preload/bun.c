#include "bun.h"

#include <fcntl.h>
#include <stdbool.h>
#include <string.h>
#include <unistd.h>

// Two NULs follow what was read, so a list of strings ends with an empty one.
static void read_start(const char *path, char *text, size_t size) {
  int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  ssize_t length = fd < 0 ? 0 : read(fd, text, size - 2);
  memset(text + (length > 0 ? length : 0), 0, 2);
  if (fd >= 0)
    close(fd);
}

static const char *closing_quote(const char *at) {
  for (at++; *at != '\0' && *at != '"'; at++)
    at += at[0] == '\\' && at[1] != '\0';
  return at;
}

// Any other name may be that of a file, which Bun would run in this process.
static bool is_script(const char *name) {
  static char manifest[64 << 10];
  if (strpbrk(name, "./") != NULL)
    return false;
  read_start("package.json", manifest, sizeof manifest);
  const char *at = manifest;
  // The word may also be a value, as in a list of files.
  while ((at = strstr(at, "\"scripts\"")) != NULL) {
    at += strlen("\"scripts\"");
    at += strspn(at, ": \t\r\n");
    if (*at == '{')
      break;
  }
  for (bool is_key = true; at != NULL && (at = strpbrk(at, "\"}")) != NULL && *at == '"';
       is_key = !is_key) {
    const char *end = closing_quote(at);
    if (is_key && (size_t)(end - at - 1) == strlen(name) && memcmp(at + 1, name, strlen(name)) == 0)
      return true;
    at = *end != '\0' ? end + 1 : NULL;
  }
  return false;
}

static const char *next_word(const char *word) {
  return *word != '\0' ? word + strlen(word) + 1 : word;
}

static const char *skip_flags(const char *word) {
  while (strcmp(word, "--silent") == 0 || strcmp(word, "--if-present") == 0)
    word = next_word(word);
  return word;
}

bun_role bun_find_role(void) {
  static char words[1024];
  read_start("/proc/self/cmdline", words, sizeof words);
  const char *name = basename(words), *command = skip_flags(next_word(words));
  if (strcmp(name, "bunx") == 0)
    return BUN_LAUNCHES;
  if (strcmp(name, "bun") != 0)
    return BUN_IS_NOT;
  bool launches = strcmp(command, "x") == 0 ||
                  (strcmp(command, "run") == 0 && is_script(skip_flags(next_word(command))));
  return launches ? BUN_LAUNCHES : BUN_MAY_RUN_CODE;
}
