// Tells the program's own files from those of its packages and its package manager, by their paths.
// record/ownership.js has the same rules.
#ifndef GYRE_SCHEDULE_OWNERSHIP_H
#define GYRE_SCHEDULE_OWNERSHIP_H

#include <stdbool.h>
#include <string.h>

static inline bool gy_path_has(const char *path, size_t length, const char *part) {
  return memmem(path, length, part, strlen(part)) != NULL;
}

// Plug'n'Play's hooks, which lie between a program and Node's own loaders and file functions.
static inline bool gy_is_yarn_hook(const char *path, size_t length) {
  return gy_path_has(path, length, "/.pnp.");
}

static inline bool gy_is_installed(const char *path, size_t length) {
  static const char *const parts[] = {"/node_modules/", "/node/corepack/", "/usr/share/yarn/",
                                      "/opt/yarn-"};
  for (size_t i = 0; i < sizeof parts / sizeof *parts; i++) {
    if (gy_path_has(path, length, parts[i]))
      return true;
  }
  // A virtual path without node_modules is a workspace that has peer dependencies.
  return gy_is_yarn_hook(path, length) ||
         (gy_path_has(path, length, "/.yarn/") && !gy_path_has(path, length, "/__virtual__/"));
}

#endif
