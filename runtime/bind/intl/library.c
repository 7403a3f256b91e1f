#include "bind/intl/library.h"

#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

#include "core/runtime.h"

enum {
  NEWEST = 99
};

struct icu_library icu;

static void *find_symbol(void *library, const char *name, int version) {
  char symbol[80];
  snprintf(symbol, sizeof symbol, "%s_%d", name, version);
  void *found = dlsym(library, symbol);
  /* Some systems build ICU without the suffix. */
  return found != NULL ? found : dlsym(library, name);
}

/* libicui18n brings in libicuuc and libicudata. */
static void *open_newest(void) {
  for (int version = NEWEST; version >= ICU_OLDEST; version--) {
    char soname[32];
    snprintf(soname, sizeof soname, "libicui18n.so.%d", version);
    void *library = dlopen(soname, RTLD_LAZY | RTLD_LOCAL);
    if (library != NULL)
      return library;
  }
  return dlopen("libicui18n.so", RTLD_LAZY | RTLD_LOCAL);
}

static void read_version(void *library) {
  for (int suffix = NEWEST; suffix >= ICU_OLDEST; suffix--) {
    void *found = find_symbol(library, "u_getVersion", suffix);
    if (found == NULL)
      continue;
    __typeof__(u_getVersion) *get_version;
    memcpy(&get_version, &found, sizeof found);
    UVersionInfo version;
    get_version(version);
    icu.version = version[0];
    icu.minor_version = version[1];
    return;
  }
}

static void load(void) {
  void *library = open_newest();
  if (library == NULL)
    return;
  read_version(library);
  void *found;
#define RESOLVE(name)                                                                              \
  found = find_symbol(library, #name, icu.version);                                                \
  memcpy(&icu.name, &found, sizeof found);
  ICU_FUNCTIONS(RESOLVE)
}

int icu_load(JSContext *ctx) {
  static uv_once_t once = UV_ONCE_INIT;
  uv_once(&once, load);
  if (icu.version >= ICU_OLDEST)
    return 0;
  rt_throw(ctx, RT_ERROR, "ERR_NO_ICU",
           "Intl and the locale methods need ICU %d or later (libicui18n.so), which could not be "
           "loaded; install the libicu package (libicu72 on Debian 12, libicu76 on Debian 13)",
           ICU_OLDEST);
  return -1;
}
