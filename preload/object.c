#include "object.h"

#include <errno.h>

// ELF records no symbol count. In a GNU hash table the last chain ends at the last symbol.
static size_t count_gnu_hashed_symbols(const uint32_t *table) {
  uint32_t bucket_count = table[0];
  uint32_t first_hashed = table[1];
  const uint32_t *buckets = (const uint32_t *)((const ElfW(Addr) *)(table + 4) + table[2]);
  const uint32_t *chains = buckets + bucket_count;

  uint32_t last = 0;
  for (uint32_t i = 0; i < bucket_count; i++) {
    if (buckets[i] > last)
      last = buckets[i];
  }
  if (last < first_hashed)
    return first_hashed;
  while ((chains[last - first_hashed] & 1) == 0)
    last++;
  return (size_t)last + 1;
}

static void read_dynamic_section(loaded_object *object, const ElfW(Dyn) * entry) {
  for (; entry->d_tag != DT_NULL; entry++) {
    // The loader relocates these in place, except where the section is read-only (the vDSO).
    uintptr_t value = entry->d_un.d_ptr;
    const void *address = (const void *)(value < object->base ? object->base + value : value);
    switch (entry->d_tag) {
    case DT_SYMTAB: object->symbols = address; break;
    case DT_STRTAB: object->names = address; break;
    case DT_HASH: object->symbol_count = ((const Elf_Symndx *)address)[1]; break;
    case DT_GNU_HASH: object->symbol_count = count_gnu_hashed_symbols(address); break;
    default: break;
    }
  }
}

typedef struct {
  bool (*matches)(const loaded_object *, const void *key);
  const void *key;
  loaded_object *found;
} search;

static int visit(struct dl_phdr_info *info, size_t size, void *data) {
  const search *wanted = data;
  loaded_object *object = wanted->found;
  *object = (loaded_object){
      .path = info->dlpi_name[0] != '\0' ? info->dlpi_name : program_invocation_name,
      .base = info->dlpi_addr,
      .segments = info->dlpi_phdr,
      .segment_count = info->dlpi_phnum,
  };
  for (size_t i = 0; i < object->segment_count; i++) {
    if (object->segments[i].p_type == PT_DYNAMIC)
      read_dynamic_section(object, (const void *)(object->base + object->segments[i].p_vaddr));
  }
  return wanted->matches(object, wanted->key);
}

bool object_find(bool (*matches)(const loaded_object *, const void *key), const void *key,
                 loaded_object *found) {
  search wanted = {matches, key, found};
  return dl_iterate_phdr(visit, &wanted) != 0;
}

const elf_segment *object_segment_at(const loaded_object *object, const void *address) {
  for (size_t i = 0; i < object->segment_count; i++) {
    const elf_segment *segment = &object->segments[i];
    uintptr_t offset = (uintptr_t)address - (object->base + segment->p_vaddr);
    if (segment->p_type == PT_LOAD && offset < segment->p_memsz)
      return segment;
  }
  return NULL;
}

static bool holds(const loaded_object *object, const void *address) {
  return object_segment_at(object, address) != NULL;
}

bool object_at(const void *address, loaded_object *found) {
  return object_find(holds, address, found);
}
