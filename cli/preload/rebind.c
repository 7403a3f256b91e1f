// Takes over a shared libuv without touching code. Its symbols are given our addresses, for lazy
// binding, dlsym() and libraries yet to come; so is each pointer that the loader has bound already.
#include <assert.h>
#include <errno.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "libuv.h"

typedef struct {
  uintptr_t start, end;
  int protection; // when we are not writing to them
} pages;

static bool set_writable(const pages *range, bool is_writable) {
  return mprotect((void *)range->start, range->end - range->start,
                  range->protection | (is_writable ? PROT_WRITE : 0)) == 0;
}

// The pointers that the loader makes read-only once it has bound them.
static pages relro_pages(const loaded_object *object) {
  uintptr_t mask = -(uintptr_t)getpagesize();
  for (size_t i = 0; i < object->segment_count; i++) {
    const elf_segment *segment = &object->segments[i];
    uintptr_t start = object->base + segment->p_vaddr;
    if (segment->p_type == PT_GNU_RELRO)
      return (pages){start & mask, (start + segment->p_memsz) & mask, PROT_READ};
  }
  return (pages){0};
}

static pages symbol_pages(const loaded_object *object) {
  const elf_segment *segment = object_segment_at(object, object->symbols);
  assert(segment != NULL);
  return (pages){(uintptr_t)object->symbols & -(uintptr_t)getpagesize(),
                 (uintptr_t)(object->symbols + object_symbol_count(object)),
                 PROT_READ | (segment->p_flags & PF_W ? PROT_WRITE : 0) |
                     (segment->p_flags & PF_X ? PROT_EXEC : 0)};
}

// The entry point that this relocation has been bound to, or NULL.
static const entry_point *bound_entry(const foreign_libuv *libuv, const loaded_object *user,
                                      const elf_relocation *relocation) {
  const elf_symbol *symbol = &user->symbols[ELF64_R_SYM(relocation->r_info)];
  const char *name = symbol_name(user, symbol);
  if (name[0] != 'u' || name[1] != 'v')
    return NULL;
  for (size_t i = 0; i < libuv->count; i++) {
    const entry_point *entry = &libuv->entries[i];
    if (strcmp(entry->name, name) == 0) {
      const void *pointer = (const void *)(user->base + relocation->r_offset);
      return memcmp(pointer, &entry->theirs, sizeof entry->theirs) == 0 ? entry : NULL;
    }
  }
  return NULL;
}

typedef struct {
  const foreign_libuv *libuv;
  bool is_trial; // only finds out whether every pointer can be written
} rebinding;

static bool rebind_table(const rebinding *job, const loaded_object *user, int tag, int size_tag) {
  const elf_relocation *table = object_table(user, tag);
  size_t count = table != NULL ? object_value(user, size_tag) / sizeof *table : 0;
  pages relro = relro_pages(user);
  bool is_open = false, is_ok = true;
  // Relocations that name no symbol come first, and Node has hundreds of thousands.
  for (size_t i = tag == DT_RELA ? object_value(user, DT_RELACOUNT) : 0; i < count && is_ok; i++) {
    const entry_point *entry = bound_entry(job->libuv, user, &table[i]);
    if (entry == NULL)
      continue;
    void *pointer = (void *)(user->base + table[i].r_offset);
    const elf_segment *segment = object_segment_at(user, pointer);
    is_open = is_open || set_writable(&relro, true);
    is_ok = is_open && segment != NULL && segment->p_flags & PF_W;
    if (is_ok && !job->is_trial)
      memcpy(pointer, &entry->ours, sizeof entry->ours);
  }
  if (is_open)
    set_writable(&relro, false);
  return is_ok;
}

static bool fails_to_rebind(const loaded_object *user, const void *job) {
  return !rebind_table(job, user, DT_RELA, DT_RELASZ) ||
         !rebind_table(job, user, DT_JMPREL, DT_PLTRELSZ);
}

const char *libuv_rebind(const foreign_libuv *libuv) {
  assert(libuv->is_shared);
  loaded_object user;
  if (object_find(fails_to_rebind, &(rebinding){libuv, true}, &user))
    return "its calls to libuv are bound in memory that cannot be written";
  pages symbols = symbol_pages(&libuv->object);
  if (!set_writable(&symbols, true))
    return obstacle("the system does not let its symbols be changed (%s)", strerror(errno));
  for (size_t i = 0; i < libuv->count; i++) {
    const entry_point *entry = &libuv->entries[i];
    assert(entry->ours != NULL);
    ((elf_symbol *)entry->symbol)->st_value = (uintptr_t)entry->ours - libuv->object.base;
  }
  set_writable(&symbols, false);
  bool has_failed = object_find(fails_to_rebind, &(rebinding){libuv, false}, &user);
  assert(!has_failed);
  (void)has_failed;
  return NULL;
}
