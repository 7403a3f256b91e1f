/* The kernel maps the archive as the executable's last segment, so reading it takes neither /proc
 * nor the right to read the file. */
#include "core/archive.h"

#include <link.h>
#include <string.h>
#include <sys/auxv.h>

#include "core/runtime.h"

static const char magic[8] = "GYREARCH";

const uint8_t *rt_archive(size_t *size) {
  /* NOLINTNEXTLINE(performance-no-int-to-ptr): the kernel gives the address as a number. */
  const ElfW(Phdr) *headers = (const ElfW(Phdr) *)getauxval(AT_PHDR);
  const ElfW(Phdr) *last = NULL, *table = NULL;
  for (size_t i = 0, count = getauxval(AT_PHNUM); i < count; i++) {
    if (headers[i].p_type == PT_PHDR)
      table = &headers[i];
    if (headers[i].p_type == PT_LOAD)
      last = &headers[i];
  }
  if (table == NULL || last == NULL || last->p_flags != PF_R)
    return NULL;
  const uint8_t *start = (const uint8_t *)headers - table->p_vaddr + last->p_vaddr;
  *size = last->p_filesz;
  return *size > RT_ARCHIVE_HEADER_SIZE && memcmp(start, magic, sizeof magic) == 0 ? start : NULL;
}

int rt_overlay_archive(JSContext *ctx, const char *id, JSValueConst exports) {
  size_t size;
  if (rt_archive(&size) == NULL)
    return 0;
  JSValue result = rt_invoke(ctx, id, "overlay", 1, &exports);
  JS_FreeValue(ctx, result);
  return JS_IsException(result) ? -1 : 0;
}
