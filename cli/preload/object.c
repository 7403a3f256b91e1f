#include "object.h"

#include <dlfcn.h>
#include <gnu/lib-names.h>
#include <string.h>

#include "signature.h"

uintptr_t object_value(const loaded_object *object, int tag) {
  for (const ElfW(Dyn) *entry = object->dynamic; entry != NULL && entry->d_tag != DT_NULL;
       entry++) {
    if (entry->d_tag == tag)
      return entry->d_un.d_val;
  }
  return 0;
}

const void *object_table(const loaded_object *object, int tag) {
  uintptr_t value = object_value(object, tag);
  // The loader relocates these in place, except where the section is read-only (the vDSO).
  return (const void *)(value != 0 && value < object->base ? object->base + value : value);
}

typedef struct {
  uint32_t bucket_count, first_hashed;
  const uint32_t *buckets, *chains;
} gnu_hash_table;

static gnu_hash_table read_gnu_hash(const uint32_t *words) {
  const uint32_t *buckets = (const uint32_t *)((const ElfW(Addr) *)(words + 4) + words[2]);
  return (gnu_hash_table){words[0], words[1], buckets, buckets + words[0]};
}

static bool ends_chain(const gnu_hash_table *table, uint32_t symbol) {
  return table->chains[symbol - table->first_hashed] & 1;
}

size_t object_symbol_count(const loaded_object *object) {
  if (object->gnu_hash == NULL) {
    const Elf_Symndx *hash = object_table(object, DT_HASH);
    return hash != NULL ? hash[1] : 0;
  }
  // A GNU hash table records no count, but its last chain ends at the last symbol.
  gnu_hash_table table = read_gnu_hash(object->gnu_hash);
  uint32_t last = 0;
  for (uint32_t i = 0; i < table.bucket_count; i++) {
    if (table.buckets[i] > last)
      last = table.buckets[i];
  }
  if (last < table.first_hashed)
    return table.first_hashed;
  while (!ends_chain(&table, last))
    last++;
  return (size_t)last + 1;
}

static bool is_function(const loaded_object *object, size_t index, const char *name) {
  const elf_symbol *symbol = &object->symbols[index];
  return symbol_is_defined_function(symbol) && strcmp(symbol_name(object, symbol), name) == 0;
}

bool object_defines(const loaded_object *object, const char *function) {
  if (object->gnu_hash == NULL) {
    size_t index = 0, count = object_symbol_count(object);
    while (index < count && !is_function(object, index, function))
      index++;
    return index < count;
  }
  uint32_t hash = 5381;
  for (const char *letter = function; *letter != '\0'; letter++)
    hash = hash * 33 + (uint8_t)*letter;
  gnu_hash_table table = read_gnu_hash(object->gnu_hash);
  uint32_t index = table.bucket_count > 0 ? table.buckets[hash % table.bucket_count] : 0;
  if (index == 0)
    return false;
  for (; !is_function(object, index, function); index++) {
    if (ends_chain(&table, index))
      return false;
  }
  return true;
}

bool object_embeds_libuv(const loaded_object *object) {
  // The C library's own: a sanitizer's would end the program for reading between its constants.
  byte_search *search = (byte_search *)dlsym(dlopen(LIBC_SO, RTLD_LAZY), "memmem");
  for (size_t i = 0; i < object->segment_count; i++) {
    const elf_segment *segment = &object->segments[i];
    bool is_constant = segment->p_type == PT_LOAD && (segment->p_flags & (PF_R | PF_W)) == PF_R;
    haystack constants = {(const void *)(object->base + segment->p_vaddr), segment->p_filesz,
                          search};
    if (is_constant && names_libuv_variable(&constants))
      return true;
  }
  return false;
}

typedef struct {
  bool (*matches)(const loaded_object *, const void *key);
  const void *key;
  const void *address; // is looked for if there is no `matches`
  loaded_object *found;
  size_t visited;
} query;

static int visit(struct dl_phdr_info *info, size_t size, void *data) {
  query *wanted = data;
  loaded_object *object = wanted->found;
  *object = (loaded_object){
      .path = info->dlpi_name,
      .index = wanted->visited++,
      .base = info->dlpi_addr,
      .segments = info->dlpi_phdr,
      .segment_count = info->dlpi_phnum,
  };
  if (wanted->matches == NULL && object_segment_at(object, wanted->address) == NULL)
    return false;
  for (size_t i = 0; i < object->segment_count; i++) {
    if (object->segments[i].p_type == PT_DYNAMIC)
      object->dynamic = (const void *)(object->base + object->segments[i].p_vaddr);
  }
  object->symbols = object_table(object, DT_SYMTAB);
  object->names = object_table(object, DT_STRTAB);
  object->gnu_hash = object_table(object, DT_GNU_HASH);
  return wanted->matches == NULL || wanted->matches(object, wanted->key);
}

bool object_find(bool (*matches)(const loaded_object *, const void *key), const void *key,
                 loaded_object *found) {
  return dl_iterate_phdr(visit, &(query){.matches = matches, .key = key, .found = found}) != 0;
}

bool object_at(const void *address, loaded_object *found) {
  return dl_iterate_phdr(visit, &(query){.address = address, .found = found}) != 0;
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
