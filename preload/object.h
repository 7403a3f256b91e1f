// A loaded executable or shared library, and its dynamic symbols.
#ifndef GYRE_PRELOAD_OBJECT_H
#define GYRE_PRELOAD_OBJECT_H

#include <link.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef ElfW(Phdr) elf_segment;
typedef ElfW(Sym) elf_symbol;

typedef struct {
  const char *path;
  uintptr_t base;
  const elf_segment *segments;
  size_t segment_count;
  const elf_symbol *symbols;
  size_t symbol_count;
  const char *names;
} loaded_object;

// Finds the first object that `matches`.
bool object_find(bool (*matches)(const loaded_object *, const void *key), const void *key,
                 loaded_object *found);
bool object_at(const void *address, loaded_object *found);

// The loaded segment that holds `address`, or NULL.
const elf_segment *object_segment_at(const loaded_object *object, const void *address);

static inline const char *symbol_name(const loaded_object *object, const elf_symbol *symbol) {
  return object->names + symbol->st_name;
}

static inline bool symbol_is_defined_function(const elf_symbol *symbol) {
  return symbol->st_shndx != SHN_UNDEF && ELF64_ST_TYPE(symbol->st_info) == STT_FUNC;
}

#endif
