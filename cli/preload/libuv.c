#include "libuv.h"

#include <assert.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <uv.h>

#include "processor.h"

// Linking uv_run pulls in all of these. If one is missing then the program hides some of libuv,
// or only imitates a part of it as Deno does, and calls that we cannot see would reach our handles.
static const char *const loop_functions[] = {
    "uv_run",        "uv_loop_init",    "uv_close",      "uv_now",           "uv_timer_start",
    "uv_async_send", "uv_signal_start", "uv_read_start", "uv_queue_work",    "uv_spawn",
    "uv_tcp_bind",   "uv_udp_bind",     "uv_poll_start", "uv_fs_poll_start", "uv_fs_event_start",
};

bool exports_whole_loop(const loaded_object *object) {
  for (size_t i = 0; i < sizeof loop_functions / sizeof *loop_functions; i++) {
    if (!object_defines(object, loop_functions[i]))
      return false;
  }
  return true;
}

bool exports_part_of_loop(const loaded_object *object) {
  for (size_t i = 0; i < sizeof loop_functions / sizeof *loop_functions; i++) {
    if (object_defines(object, loop_functions[i]))
      return true;
  }
  return false;
}

const char *obstacle(const char *format, ...) {
  static char text[256];
  va_list values;
  va_start(values, format);
  vsnprintf(text, sizeof text, format, values);
  va_end(values);
  return text;
}

// The build lists them from the headers, in order. A table of pointers would cost relocations in
// the many processes that never look at it.
static const void *our_function(const char *name) {
  static const char names[][32] = {
#define FUNCTION(index, function) #function,
#include "functions.h"
#undef FUNCTION
  };
  const char *found = bsearch(name, names, sizeof names / sizeof *names, sizeof *names,
                              (int (*)(const void *, const void *))strcmp);
  switch (found != NULL ? (found - names[0]) / (ptrdiff_t)sizeof *names : -1) {
#define FUNCTION(index, function)                                                                  \
  case index: {                                                                                    \
    static_assert(sizeof #function <= sizeof *names, "the name must fit");                         \
    return (const void *)(function);                                                               \
  }
#include "functions.h"
#undef FUNCTION
  default: return NULL;
  }
}

static const void *their_function(const foreign_libuv *libuv, const char *name) {
  for (size_t i = 0; i < libuv->count; i++) {
    if (strcmp(libuv->entries[i].name, name) == 0)
      return libuv->entries[i].theirs;
  }
  return NULL;
}

static int compare_addresses(const void *a, const void *b) {
  const uint8_t *first = ((const entry_point *)a)->theirs;
  const uint8_t *second = ((const entry_point *)b)->theirs;
  return (first > second) - (first < second);
}

static bool list_entry_points(foreign_libuv *libuv) {
  const loaded_object *object = &libuv->object;
  libuv->count = 0;
  for (size_t i = 0, count = object_symbol_count(object); i < count; i++) {
    const elf_symbol *symbol = &object->symbols[i];
    const char *name = symbol_name(object, symbol);
    if (!symbol_is_defined_function(symbol) || strncmp(name, "uv_", 3) != 0 || name[3] == '_')
      continue;
    if (libuv->count == MAX_ENTRY_POINTS)
      return false;
    uint8_t *theirs = (uint8_t *)(object->base + symbol->st_value);
    libuv->entries[libuv->count++] = (entry_point){name, symbol, theirs, our_function(name)};
  }
  qsort(libuv->entries, libuv->count, sizeof *libuv->entries, compare_addresses);
  return true;
}

// Bun exports libuv's names for addons, as stubs that end the process. So nothing of an object that
// is more than libuv is called until the code of one function has been read.
static const char *check_is_genuine(const foreign_libuv *libuv) {
  if (libuv->is_shared)
    return NULL;
  if (jump_reach_bytes == 0)
    return "a statically linked libuv can be replaced only on x86-64 and arm64";
  const void *loop_size = their_function(libuv, "uv_loop_size");
  if (loop_size == NULL || !returns_constant(loop_size))
    return "it has libuv's names, but not libuv's code";
  return NULL;
}

// A program that links the archive and never asks for the version does not have this function.
static const char *check_version(foreign_libuv *libuv) {
  __typeof__(uv_version) *version = (__typeof__(uv_version) *)their_function(libuv, "uv_version");
  libuv->version = version != NULL ? version() : UV_VERSION_HEX;
  unsigned major = libuv->version >> 16, minor = libuv->version >> 8 & 0xff;
  if (major == UV_VERSION_MAJOR && minor <= UV_VERSION_MINOR)
    return NULL;
  return obstacle("its libuv is version %u.%u, and libgyre follows %d.%d", major, minor,
                  UV_VERSION_MAJOR, UV_VERSION_MINOR);
}

// A fork, such as Julia's, may keep the names and change the structures.
static bool has_our_sizes(const foreign_libuv *libuv) {
  size_t (*loop_size)(void) = (size_t(*)(void))their_function(libuv, "uv_loop_size");
  size_t (*handle_size)(int) = (size_t(*)(int))their_function(libuv, "uv_handle_size");
  size_t (*req_size)(int) = (size_t(*)(int))their_function(libuv, "uv_req_size");
  if (loop_size == NULL || handle_size == NULL || req_size == NULL || loop_size() != uv_loop_size())
    return false;
  for (int type = UV_UNKNOWN_HANDLE + 1; type < UV_HANDLE_TYPE_MAX; type++) {
    if (handle_size(type) != uv_handle_size(type))
      return false;
  }
  for (int type = UV_UNKNOWN_REQ + 1; type < UV_REQ_TYPE_MAX; type++) {
    // An older libuv does not know the newest kinds of request.
    if (req_size(type) != uv_req_size(type) && req_size(type) != (size_t)-1)
      return false;
  }
  return true;
}

const char *libuv_examine(const loaded_object *object, foreign_libuv *libuv) {
  assert(exports_whole_loop(object));
  const char *name = basename(object->path), *reason;
  libuv->object = *object;
  libuv->is_shared = strncmp(name, "libuv.so", 8) == 0 || strncmp(name, "libgyre.so", 10) == 0;
  if (!list_entry_points(libuv))
    return obstacle("its libuv has more than %d functions", MAX_ENTRY_POINTS);
  if ((reason = check_is_genuine(libuv)) != NULL || (reason = check_version(libuv)) != NULL)
    return reason;
  for (size_t i = 0; i < libuv->count; i++) {
    if (libuv->entries[i].ours == NULL)
      return obstacle("%s is not a function of libuv %d.%d", libuv->entries[i].name,
                      UV_VERSION_MAJOR, UV_VERSION_MINOR);
  }
  return has_our_sizes(libuv) ? NULL : "its libuv is a fork, with structures of other sizes";
}
