#include "os/library.h"

#include <dlfcn.h>
#include <link.h>
#include <stdbool.h>
#include <uv.h>

#include "base/alloc.h"

// Stands in for a message that there was no memory to copy.
static char no_memory[] = "not enough memory to describe the failure";

// The loader's next call overwrites its message, so the library keeps a copy.
static int record_outcome(uv_lib_t *lib, const char *failure) {
  if (lib->errmsg != no_memory)
    gy_free(lib->errmsg);
  lib->errmsg = NULL;
  if (failure == NULL)
    return 0;
  char *copy = gy_strdup(failure);
  lib->errmsg = copy != NULL ? copy : no_memory;
  return -1;
}

int uv_dlopen(const char *filename, uv_lib_t *lib) {
  *lib = (uv_lib_t){.handle = dlopen(filename, RTLD_LAZY)};
  return record_outcome(lib, lib->handle == NULL ? dlerror() : NULL);
}

// A symbol's value may be null, so only a fresh message tells of failure.
int uv_dlsym(uv_lib_t *lib, const char *name, void **ptr) {
  dlerror();
  *ptr = dlsym(lib->handle, name);
  return record_outcome(lib, dlerror());
}

const char *uv_dlerror(const uv_lib_t *lib) {
  return lib->errmsg != NULL ? lib->errmsg : "no error";
}

void uv_dlclose(uv_lib_t *lib) {
  record_outcome(lib, NULL);
  if (lib->handle != NULL)
    dlclose(lib->handle);
  lib->handle = NULL;
}

typedef struct {
  gy_file_address wanted;
  bool is_past_program; // which comes first, under a name that may not be its path
} search;

static int find_segment(struct dl_phdr_info *object, size_t size, void *context) {
  search *state = context;
  uintptr_t address = state->wanted.address - object->dlpi_addr;
  for (size_t i = 0; i < object->dlpi_phnum; i++) {
    const ElfW(Phdr) *segment = &object->dlpi_phdr[i];
    if (segment->p_type == PT_LOAD && address - segment->p_vaddr < segment->p_memsz) {
      state->wanted.path = state->is_past_program ? object->dlpi_name : "/proc/self/exe";
      state->wanted.address = address;
      return 1;
    }
  }
  state->is_past_program = true;
  return 0;
}

// Only glibc has dladdr1().
gy_file_address gy_file_address_of(uintptr_t address) {
  search state = {.wanted.address = address};
  dl_iterate_phdr(find_segment, &state);
  return state.wanted;
}
