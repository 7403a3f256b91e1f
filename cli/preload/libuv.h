// A libuv that a loaded object exports, and whether libgyre can stand in for it.
#ifndef GYRE_PRELOAD_LIBUV_H
#define GYRE_PRELOAD_LIBUV_H

#include "object.h"

enum {
  MAX_ENTRY_POINTS = 512
};

typedef struct {
  const char *name;
  const elf_symbol *symbol;
  uint8_t *theirs;
  const void *ours; // NULL if libgyre has no such function
} entry_point;

typedef struct {
  loaded_object object;
  // Whether the object is libuv alone, so that every caller comes through the loader.
  bool is_shared;
  unsigned version;                      // as uv_version() gives it
  entry_point entries[MAX_ENTRY_POINTS]; // in address order
  size_t count;
} foreign_libuv;

// Whether the object exports every function, or any, of those that no libuv is without.
bool exports_whole_loop(const loaded_object *object);
bool exports_part_of_loop(const loaded_object *object);

// Fills in `libuv`. Like each step of a take-over, returns NULL or else the obstacle, as a clause.
const char *libuv_examine(const loaded_object *object, foreign_libuv *libuv);

// Each of these redirects every entry point, or changes nothing.
const char *libuv_rebind(const foreign_libuv *libuv);
const char *libuv_patch(const foreign_libuv *libuv);
// Whether this object's libuv has been patched. It may still use epoll for ends of its own.
bool libuv_is_patched(const loaded_object *object);

// Formats an obstacle. The text lasts until the next call.
const char *obstacle(const char *format, ...) __attribute__((format(printf, 1, 2)));

#endif
