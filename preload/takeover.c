// Before main, sends every entry point of a statically linked libuv to ours: all of them, or the
// program does not start. Two libraries must never share one loop's private fields.
#include "object.h"
#include "patch.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
  EXIT_CANNOT_RUN = 126,
  MAX_ENTRY_POINTS = 512
};

typedef struct {
  const char *name;
  uint8_t *theirs;
  size_t size_bytes;
  const void *ours; // NULL if libgyre has no such function
} entry_point;

typedef struct {
  loaded_object object;
  entry_point entries[MAX_ENTRY_POINTS]; // in address order
  size_t count;
} foreign_libuv;

__attribute__((format(printf, 2, 3))) static _Noreturn void refuse(const foreign_libuv *libuv,
                                                                   const char *reason, ...) {
  va_list arguments;
  va_start(arguments, reason);
  fprintf(stderr, "gyre: cannot replace the libuv in %s: ", libuv->object.path);
  vfprintf(stderr, reason, arguments);
  fputc('\n', stderr);
  va_end(arguments);
  _exit(EXIT_CANNOT_RUN);
}

static bool is_public_name(const char *name) {
  return strncmp(name, "uv_", 3) == 0 && name[3] != '_';
}

static int compare_addresses(const void *a, const void *b) {
  const uint8_t *first = ((const entry_point *)a)->theirs;
  const uint8_t *second = ((const entry_point *)b)->theirs;
  return (first > second) - (first < second);
}

static void list_entry_points(foreign_libuv *libuv, void *gyre) {
  const loaded_object *object = &libuv->object;
  libuv->count = 0;
  for (size_t i = 0; i < object->symbol_count; i++) {
    const elf_symbol *symbol = &object->symbols[i];
    const char *name = symbol_name(object, symbol);
    if (!symbol_is_defined_function(symbol) || !is_public_name(name))
      continue;
    if (libuv->count == MAX_ENTRY_POINTS)
      refuse(libuv, "it has more than %d functions", MAX_ENTRY_POINTS);
    uint8_t *theirs = (uint8_t *)(object->base + symbol->st_value);
    libuv->entries[libuv->count++] =
        (entry_point){name, theirs, symbol->st_size, dlsym(gyre, name)};
  }
  qsort(libuv->entries, libuv->count, sizeof *libuv->entries, compare_addresses);
}

static bool exports(const foreign_libuv *libuv, const char *name) {
  for (size_t i = 0; i < libuv->count; i++) {
    if (strcmp(libuv->entries[i].name, name) == 0)
      return true;
  }
  return false;
}

// Linking uv_run pulls in all of these. If one is missing then the program hides some of libuv,
// or only imitates a part of it, and the calls that we could not see would reach our handles.
static bool exports_whole_loop(const foreign_libuv *libuv) {
  static const char *const names[] = {
      "uv_run",        "uv_loop_init",    "uv_close",      "uv_now",           "uv_timer_start",
      "uv_async_send", "uv_signal_start", "uv_read_start", "uv_queue_work",    "uv_spawn",
      "uv_tcp_bind",   "uv_udp_bind",     "uv_poll_start", "uv_fs_poll_start", "uv_fs_event_start",
  };
  for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
    if (!exports(libuv, names[i]))
      return false;
  }
  return true;
}

static void check_entry_points(const foreign_libuv *libuv) {
  if (!PATCH_IS_SUPPORTED)
    refuse(libuv, "a statically linked libuv can be replaced only on x86-64");
  const elf_segment *code = object_segment_at(&libuv->object, libuv->entries[0].theirs);
  for (size_t i = 0; i < libuv->count; i++) {
    const entry_point *entry = &libuv->entries[i];
    if (entry->ours == NULL)
      refuse(libuv, "%s is not a function of libuv 1.52", entry->name);
    if (code == NULL || code->p_flags != (PF_R | PF_X) ||
        object_segment_at(&libuv->object, entry->theirs + PATCH_BYTES - 1) != code)
      refuse(libuv, "%s is not with the rest of its code", entry->name);
    if (!patch_fits(entry->theirs, entry->size_bytes))
      refuse(libuv, "%s is too short to redirect", entry->name);
    if (i > 0 && entry[-1].theirs + PATCH_BYTES > entry->theirs)
      refuse(libuv, "%s shares its code with %s", entry->name, entry[-1].name);
  }
}

static void protect_code(const foreign_libuv *libuv, int protection) {
  uintptr_t page_bytes = (uintptr_t)sysconf(_SC_PAGESIZE);
  uintptr_t start = (uintptr_t)libuv->entries[0].theirs & -page_bytes;
  uintptr_t end = (uintptr_t)libuv->entries[libuv->count - 1].theirs + PATCH_BYTES;
  if (mprotect((void *)start, end - start, protection) != 0)
    refuse(libuv, "the system does not let its code be changed (%s)", strerror(errno));
}

static void redirect(const foreign_libuv *libuv) {
  check_entry_points(libuv);
  protect_code(libuv, PROT_READ | PROT_WRITE);
  for (size_t i = 0; i < libuv->count; i++)
    patch_write(libuv->entries[i].theirs, libuv->entries[i].ours);
  protect_code(libuv, PROT_READ | PROT_EXEC);
}

static bool imports(const loaded_object *object, const void *name) {
  for (size_t i = 0; i < object->symbol_count; i++) {
    const elf_symbol *symbol = &object->symbols[i];
    if (symbol->st_shndx == SHN_UNDEF && strcmp(symbol_name(object, symbol), name) == 0)
      return true;
  }
  return false;
}

// Preloading already hides a shared libuv, apart from any function that is newer than ours.
static void check_fully_hidden(const foreign_libuv *libuv) {
  for (size_t i = 0; i < libuv->count; i++) {
    const entry_point *entry = &libuv->entries[i];
    loaded_object user;
    if (entry->ours == NULL && object_find(imports, entry->name, &user))
      refuse(libuv, "%s needs %s, which is not a function of libuv 1.52", user.path, entry->name);
  }
}

static bool is_loop_library(const char *path) {
  const char *name = basename(path);
  return strncmp(name, "libuv.so", 8) == 0 || strncmp(name, "libgyre", 7) == 0;
}

// `scope` picks the definition that the loader prefers to ours, or the one that ours hides.
static void take_over_from(void *scope, const loaded_object *self) {
  static foreign_libuv libuv;
  const void *run = dlsym(scope, "uv_run");
  if (run == NULL || !object_at(run, &libuv.object) || libuv.object.base == self->base)
    return;
  void *gyre = dlopen(self->path, RTLD_LAZY | RTLD_NOLOAD);
  if (gyre == NULL)
    refuse(&libuv, "%s", dlerror());
  list_entry_points(&libuv, gyre);
  dlclose(gyre);
  if (scope == RTLD_NEXT && is_loop_library(libuv.object.path))
    check_fully_hidden(&libuv);
  else if (exports_whole_loop(&libuv))
    redirect(&libuv);
}

__attribute__((constructor)) static void take_over(void) {
  static const char marker = 0;
  int saved_errno = errno;
  loaded_object self;
  if (object_at(&marker, &self)) {
    take_over_from(RTLD_DEFAULT, &self);
    take_over_from(RTLD_NEXT, &self);
  }
  // The program must not find traces of our failed look-ups.
  dlerror();
  errno = saved_errno;
}

// A program built with AddressSanitizer refuses to start behind any preloaded library, for fear
// that it replaces malloc. We do not.
__attribute__((visibility("default"))) const char *__asan_default_options(void);

const char *__asan_default_options(void) {
  return "verify_asan_link_order=0";
}
