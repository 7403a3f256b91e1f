/* Where the cache is. Its entries are run as code, so nobody else may be able to write there. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/auxv.h>
#include <sys/stat.h>
#include <unistd.h>

#include "bind/cache/private.h"

typedef struct {
  char path[CACHE_FOLDER_MAX]; /* empty if there is none */
  size_t home_length;          /* this much of it is never created */
} location;

static location usual;
static bool is_turned_off;

static _Thread_local location chosen; /* by enableCompileCache */
static _Thread_local enum {
  UNCHECKED,
  TRUSTED,
  REFUSED
} verdict;

static bool locate(location *place, const char *base, const char *rest) {
  if (base == NULL || base[0] != '/' || strlen(base) + strlen(rest) >= sizeof place->path)
    return false;
  stpcpy(stpcpy(place->path, base), rest);
  return true;
}

static void read_environment(void) {
  const char *setting = getenv("GYRE_CACHE"), *home = getenv("HOME");
  const char *disabled = getenv("NODE_DISABLE_COMPILE_CACHE");
  is_turned_off = getauxval(AT_SECURE) != 0 || disabled != NULL;
  if (is_turned_off)
    return;
  if (setting != NULL && *setting != '\0')
    is_turned_off = !locate(&usual, setting, "");
  else if (!locate(&usual, getenv("XDG_CACHE_HOME"), "/gyre") &&
           locate(&usual, home, "/.cache/gyre"))
    usual.home_length = strlen(home);
}

void rt_cache_read_environment(void) {
  static uv_once_t once = UV_ONCE_INIT;
  uv_once(&once, read_environment);
}

bool cache_is_turned_off(void) {
  return is_turned_off;
}

/* Makes the folder that is the first `length` bytes of `place`, with any that lead to it. */
static int make_folders(const location *place, size_t length) {
  char path[CACHE_FOLDER_MAX] = "/";
  if (length > 0)
    *(char *)mempcpy(path, place->path, length) = '\0';
  struct stat facts;
  /* Under sudo, HOME can still be the user's, who could not remove what root left there. */
  if (stat(path, &facts) == 0)
    return facts.st_uid == geteuid() || facts.st_uid == 0 ? 0 : UV_EACCES;
  if (errno != ENOENT || length <= place->home_length)
    return -errno;
  int status = make_folders(place, strrchr(path, '/') - path);
  if (status == 0 && mkdir(path, 0700) < 0 && errno != EEXIST)
    return -errno;
  return status;
}

static int check(const location *place, bool create) {
  int status = create ? make_folders(place, strlen(place->path)) : 0;
  if (status < 0)
    return status;
  struct stat facts;
  if (stat(place->path, &facts) < 0)
    return -errno;
  if (!S_ISDIR(facts.st_mode))
    return UV_ENOTDIR;
  return facts.st_uid == geteuid() && !(facts.st_mode & (S_IWGRP | S_IWOTH)) ? 0 : UV_EACCES;
}

static const location *current(void) {
  return *chosen.path != '\0' ? &chosen : &usual;
}

const char *cache_folder_name(void) {
  return verdict == REFUSED ? "" : current()->path;
}

const char *cache_folder(bool create) {
  if (verdict == UNCHECKED && *current()->path != '\0') {
    int status = check(current(), create);
    if (create || status != UV_ENOENT)
      verdict = status == 0 ? TRUSTED : REFUSED;
  }
  return verdict == TRUSTED ? current()->path : NULL;
}

int cache_move_folder(const char *path) {
  location place = {0};
  if (is_turned_off)
    return UV_EPERM;
  int status = locate(&place, path, "") ? check(&place, true) : UV_ENAMETOOLONG;
  if (status == 0) {
    chosen = place;
    verdict = TRUSTED;
  }
  return status;
}
