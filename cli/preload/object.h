// A loaded executable or shared library, and its dynamic symbols.
#ifndef GYRE_PRELOAD_OBJECT_H
#define GYRE_PRELOAD_OBJECT_H

#include <link.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef ElfW(Phdr) elf_segment;
typedef ElfW(Sym) elf_symbol;
typedef ElfW(Rela) elf_relocation;

typedef struct {
  const char *path; // empty for the executable
  size_t index;     // in the order of loading
  uintptr_t base;
  const elf_segment *segments;
  size_t segment_count;
  const ElfW(Dyn) * dynamic;
  const elf_symbol *symbols;
  const char *names;
  const uint32_t *gnu_hash;
} loaded_object;

// Finds the first object that `matches`.
bool object_find(bool (*matches)(const loaded_object *, const void *key), const void *key,
                 loaded_object *found);
bool object_at(const void *address, loaded_object *found);

// The loaded segment that holds `address`, or NULL.
const elf_segment *object_segment_at(const loaded_object *object, const void *address);

// An entry of the dynamic section, as a number or as the table that it points to; 0 if absent.
uintptr_t object_value(const loaded_object *object, int tag);
const void *object_table(const loaded_object *object, int tag);

size_t object_symbol_count(const loaded_object *object);
// Unlike dlsym(), this runs no constructor and leaves nothing for dlerror().
bool object_defines(const loaded_object *object, const char *function);
// Whether the constants that it holds show a libuv, exported or not.
bool object_embeds_libuv(const loaded_object *object);

static inline const char *symbol_name(const loaded_object *object, const elf_symbol *symbol) {
  return object->names + symbol->st_name;
}

static inline bool symbol_is_defined_function(const elf_symbol *symbol) {
  return symbol->st_shndx != SHN_UNDEF && ELF64_ST_TYPE(symbol->st_info) == STT_FUNC;
}

#endif
