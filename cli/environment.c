// Puts our libraries in the environment, for the loader of every program that follows.
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <unistd.h>

#include "cli.h"

static bool lists(const char *list, const char *entry) {
  size_t length = strlen(entry);
  for (const char *at = list; (at = strstr(at, entry)) != NULL; at++) {
    if ((at == list || strchr(": ", at[-1]) != NULL) && strchr(": ", at[length]) != NULL)
      return true;
  }
  return false;
}

static void append_to(const char *variable, const char *entry) {
  const char *list = getenv(variable);
  if (list != NULL && lists(list, entry))
    return;
  if (setenv(variable, list != NULL && *list != '\0' ? cli_format("%s:%s", list, entry) : entry,
             true) != 0)
    cli_fail(EXIT_CANNOT_RUN, "cannot set %s: %m", variable);
}

// See cli/preload/Platforms.cmake. With braces, a makefile or a shell that expands the word by
// mistake is left with the path of the real library.
static const char *folder_for_loaders(const char *folder) {
  const char *platform = (const char *)getauxval(AT_PLATFORM);
  bool is_known = platform != NULL && access(cli_format("%s/%s", folder, platform), X_OK) == 0;
  return is_known ? cli_format("%s/${PLATFORM}", folder) : folder;
}

// False if another installation's is there already. The two cannot both take over a libuv, and the
// other may belong to a tool that is watching.
static bool preload(const char *name) {
  const char *folder = cli_installed("lib/gyre"), *path = cli_format("%s/%s", folder, name);
  if (access(path, R_OK) != 0)
    cli_fail(EXIT_CANNOT_RUN, "cannot read %s: %m", path);
  if (strpbrk(folder, ":;$") != NULL)
    cli_fail(EXIT_CANNOT_RUN, "the loader cannot preload from a path that holds : ; or $ (%s)",
             folder);
  folder = folder_for_loaders(folder);
  // LD_PRELOAD is split at spaces, and LD_LIBRARY_PATH is not.
  bool has_space = strchr(folder, ' ') != NULL;
  const char *entry = has_space ? name : cli_format("%s/%s", folder, name);
  const char *list = getenv("LD_PRELOAD");
  if (list != NULL && strstr(list, name) != NULL && !lists(list, entry))
    return false;
  if (has_space)
    append_to("LD_LIBRARY_PATH", folder);
  append_to("LD_PRELOAD", entry);
  return true;
}

void cli_forget_preloads(void) {
  const char *list = getenv("LD_PRELOAD"), *kept = "";
  if (list == NULL || strstr(list, "libgyre-") == NULL)
    return;
  for (char *rest = cli_format("%s", list), *entry; (entry = strsep(&rest, ": ")) != NULL;) {
    if (*entry != '\0' && strncmp(basename(entry), "libgyre-", strlen("libgyre-")) != 0)
      kept = cli_format("%s%s%s", kept, *kept != '\0' ? ":" : "", entry);
  }
  if (setenv("LD_PRELOAD", kept, true) != 0)
    cli_fail(EXIT_CANNOT_RUN, "cannot set LD_PRELOAD: %m");
}

void cli_preload(bool is_scheduled, bool is_recorded) {
  if (!preload("libgyre-preload.so"))
    return;
  if (is_scheduled || is_recorded)
    preload("libgyre-output.so");
  if (is_scheduled)
    preload("libgyre-clock.so");
}
