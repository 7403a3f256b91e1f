// The C library does not tell whether it has fork handlers. But every pthread_atfork() in a program
// built against glibc calls __register_atfork(), so we stand in for that and count. Wherever a
// registration could have gone round us, the answer is "perhaps". With musl it always is.
#include "os/fork_handlers.h"

#include <dlfcn.h>
#include <errno.h>
#include <link.h>
#include <pthread.h>
#include <stdatomic.h>
#include <string.h>
#include <uv.h>

typedef void fork_handler(void);

#ifdef __GLIBC__

typedef int registrar(fork_handler *prepare, fork_handler *parent, fork_handler *child,
                      void *owner);

static const char registrar_name[] = "__register_atfork";
static atomic_uint registrations, own_registrations;
static size_t objects_at_start;
static bool precedes_libc;

// Unchecked, because a sanitizer registers its handlers before it is ready to check anything.
__attribute__((no_sanitize("address", "thread", "undefined"))) static int
count_registration(fork_handler *prepare, fork_handler *parent, fork_handler *child, void *owner) {
  static registrar *_Atomic next;
  if (next == NULL)
    next = (registrar *)dlsym(RTLD_NEXT, registrar_name);
  if (next == NULL) // the C library was loaded before us
    next = (registrar *)dlsym(RTLD_DEFAULT, registrar_name);
  if (next == NULL || next == count_registration)
    return ENOMEM;
  registrations++;
  return next(prepare, parent, child, owner);
}

// Weak, so that the C library's own serves a fully static program.
UV_EXTERN registrar __register_atfork __attribute__((weak, alias("count_registration")));

int gy_at_fork(fork_handler *prepare, fork_handler *parent, fork_handler *child) {
  own_registrations++;
  return -pthread_atfork(prepare, parent, child);
}

static bool imports(const struct dl_phdr_info *object, const char *name) {
  const ElfW(Dyn) *entry = NULL;
  for (size_t i = 0; i < object->dlpi_phnum; i++) {
    if (object->dlpi_phdr[i].p_type == PT_DYNAMIC)
      entry = (const void *)(object->dlpi_addr + object->dlpi_phdr[i].p_vaddr);
  }
  const ElfW(Sym) *symbols = NULL;
  const char *names = NULL;
  size_t count = 0;
  for (; entry != NULL && entry->d_tag != DT_NULL; entry++) {
    // The loader relocates these in place, except where the section is read-only (the vDSO).
    uintptr_t value = entry->d_un.d_ptr;
    const void *table = (const void *)(value + (value < object->dlpi_addr ? object->dlpi_addr : 0));
    if (entry->d_tag == DT_SYMTAB)
      symbols = table;
    else if (entry->d_tag == DT_STRTAB)
      names = table;
    // The second word counts all symbols, or those that are not hashed, which imports are.
    else if (entry->d_tag == DT_HASH || entry->d_tag == DT_GNU_HASH)
      count = MAX(count, ((const uint32_t *)table)[1]);
  }
  for (size_t i = 0; symbols != NULL && names != NULL && i < count; i++) {
    if (symbols[i].st_shndx == SHN_UNDEF && strcmp(names + symbols[i].st_name, name) == 0)
      return true;
  }
  return false;
}

// Very old binaries call the C library's own pthread_atfork(). A library opened later may have been
// given RTLD_DEEPBIND, and then finds the C library before us.
static int could_go_round_us(struct dl_phdr_info *object, size_t size, void *objects_seen) {
  bool came_later = (*(size_t *)objects_seen)++ >= objects_at_start;
  return imports(object, "pthread_atfork") || (came_later && imports(object, registrar_name));
}

static int read_load_count(struct dl_phdr_info *object, size_t size, void *count) {
  *(unsigned long long *)count = object->dlpi_adds;
  return 1;
}

// Whether every caller of pthread_atfork() reaches us. It stays so until another library is loaded.
static bool sees_all_registrations(void) {
  static atomic_ullong loads_when_true;
  unsigned long long loads = 0;
  dl_iterate_phdr(read_load_count, &loads);
  if (loads == loads_when_true)
    return true;
  if (dl_iterate_phdr(could_go_round_us, &(size_t){0}) != 0)
    return false;
  loads_when_true = loads;
  return true;
}

bool gy_may_have_fork_handlers(void) {
  return !precedes_libc || registrations != own_registrations || !sees_all_registrations();
}

static int count_object(struct dl_phdr_info *object, size_t size, void *count) {
  ++*(size_t *)count;
  return 0;
}

__attribute__((constructor)) static void survey_program(void) {
  dl_iterate_phdr(count_object, &objects_at_start);
  void *program = dlopen(NULL, RTLD_LAZY);
  if (program == NULL)
    return;
  precedes_libc = dlsym(program, registrar_name) == (void *)count_registration;
  dlclose(program);
}

#else

int gy_at_fork(fork_handler *prepare, fork_handler *parent, fork_handler *child) {
  return -pthread_atfork(prepare, parent, child);
}

bool gy_may_have_fork_handlers(void) {
  return true;
}

#endif
