#include "environment.h"

#include <assert.h>
#include <errno.h>
#include <limits.h>
#include <stdbool.h>
#include <string.h>
#include <unistd.h>

#include "agent_option.h"

static const char preload_prefix[] = "LD_PRELOAD=", options_prefix[] = "NODE_OPTIONS=";

// The loader takes the last of several.
static const char *value_of(char *const *env, const char *prefix) {
  const char *value = NULL;
  for (; env != NULL && *env != NULL; env++) {
    if (strncmp(*env, prefix, strlen(prefix)) == 0)
      value = *env + strlen(prefix);
  }
  return value;
}

// Without the word ${PLATFORM}, the path is that of the real library.
static bool can_read(const char *folder, size_t folder_length, const char *name, size_t length) {
  static const char word[] = "${PLATFORM}";
  char path[PATH_MAX];
  if (folder_length + 1 + length >= sizeof path)
    return false;
  char *end = mempcpy(path, folder, folder_length);
  *end++ = '/';
  *(char *)mempcpy(end, name, length) = '\0';
  char *found = strstr(path, word);
  if (found != NULL)
    memset(found, '/', strlen(word));
  int saved_errno = errno;
  bool is_readable = access(path, R_OK) == 0;
  errno = saved_errno;
  return is_readable;
}

static bool is_ours_and_lost(char *const *env, const char *entry, size_t length) {
  const char *slash = memrchr(entry, '/', length), *name = slash != NULL ? slash + 1 : entry;
  if (strncmp(name, "libgyre-", strlen("libgyre-")) != 0)
    return false;
  if (slash != NULL)
    return !can_read(entry, slash - entry, name, entry + length - name);
  // It goes by its name alone when its folder has a space.
  const char *folder = value_of(env, "LD_LIBRARY_PATH=");
  for (size_t span; folder != NULL && *folder != '\0'; folder += span + (folder[span] != '\0')) {
    span = strcspn(folder, ":;");
    if (can_read(folder, span, name, length))
      return false;
  }
  return true;
}

// Copies the entries that are to stay into `kept`, unless that is NULL. Returns whether all do.
static bool sift(char *const *env, const char *list, char *kept) {
  bool keeps_all = true;
  char *end = kept;
  for (size_t length; *(list += strspn(list, ": ")) != '\0'; list += length) {
    length = strcspn(list, ": ");
    if (is_ours_and_lost(env, list, length)) {
      keeps_all = false;
    } else if (kept != NULL) {
      if (end > kept)
        *end++ = ':';
      end = mempcpy(end, list, length);
    }
  }
  if (kept != NULL)
    *end = '\0';
  return keeps_all;
}

static size_t array_bytes(char *const *env) {
  size_t count = 0;
  while (env[count] != NULL)
    count++;
  return (count + 1) * sizeof *env;
}

bool environment_loses_preload(char *const *env) {
  const char *list = value_of(env, preload_prefix);
  return list != NULL && !sift(env, list, NULL);
}

// While our library is loaded into the child, it sees to the agent's option there.
size_t environment_copy_bytes(char *const *env) {
  if (!environment_loses_preload(env))
    return 0;
  const char *options = value_of(env, options_prefix);
  return array_bytes(env) + sizeof preload_prefix + strlen(value_of(env, preload_prefix)) +
         (options != NULL ? sizeof options_prefix + strlen(options) : 0);
}

// `room` is as long as the variable.
static char *without_lost_agent(char *variable, char *room) {
  if (!agent_option_is_lost(variable + strlen(options_prefix)))
    return variable;
  memcpy(room, variable, strlen(variable) + 1);
  agent_option_remove(room + strlen(options_prefix));
  return room;
}

char *const *environment_correct(char *const *env, void *room) {
  const char *list = value_of(env, preload_prefix), *options = value_of(env, options_prefix);
  assert(list != NULL);
  char **copy = room, *variable = (char *)room + array_bytes(env);
  char *kept = stpcpy(variable, preload_prefix);
  sift(env, list, kept);
  for (; *env != NULL; env++) {
    if (options != NULL && *env == options - strlen(options_prefix))
      *copy++ = without_lost_agent(*env, kept + strlen(list) + 1);
    else if (*env != list - strlen(preload_prefix))
      *copy++ = *env;
    else if (*kept != '\0')
      *copy++ = variable;
  }
  *copy = NULL;
  return room;
}
