#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "core/archive.h"
#include "core/runtime.h"

typedef enum {
  AS_TEXT,
  AS_BYTES,
  AS_DESCRIPTOR
} form;

static int open_copy(const uint8_t *data, size_t length) {
  int fd = memfd_create("gyre", MFD_CLOEXEC | MFD_ALLOW_SEALING);
  if (fd < 0)
    return -errno;
  ssize_t count = 0;
  for (size_t done = 0; done < length && count >= 0; done += count)
    count = pwrite(fd, data + done, length - done, (off_t)done);
  if (count >= 0 && fcntl(fd, F_ADD_SEALS, F_SEAL_WRITE | F_SEAL_GROW | F_SEAL_SHRINK) == 0)
    return fd;
  int status = -errno;
  close(fd);
  return status;
}

static JSValue read_range(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv,
                          int wanted) {
  size_t size = 0, offset, length;
  const uint8_t *archive = rt_archive(&size);
  if (archive == NULL)
    return JS_ThrowTypeError(ctx, "this executable holds no program");
  if (rt_to_size(ctx, argv[0], size, &offset) < 0 ||
      rt_to_size(ctx, argv[1], size - offset, &length) < 0)
    return JS_EXCEPTION;
  if (wanted == AS_TEXT)
    return rt_string_from_utf8(ctx, archive + offset, length);
  if (wanted == AS_BYTES)
    return rt_buffer_copy(ctx, archive + offset, length);
  return JS_NewInt32(ctx, open_copy(archive + offset, length));
}

static JSValue make_error(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv) {
  int32_t status;
  const char *texts[3] = {0};
  bool failed = rt_to_int32(ctx, argv[0], &status) < 0;
  for (int i = 0; i < RT_COUNT(texts) && !failed; i++) {
    if (i == 0 || !JS_IsUndefined(argv[i + 1]))
      failed = (texts[i] = rt_to_cstring(ctx, argv[i + 1])) == NULL;
  }
  JSValue error = failed ? JS_EXCEPTION : rt_uv_error(ctx, status, texts[0], texts[1], texts[2]);
  for (int i = 0; i < RT_COUNT(texts); i++)
    JS_FreeCString(ctx, texts[i]);
  return error;
}

static const JSCFunctionListEntry functions[] = {
    JS_CFUNC_MAGIC_DEF("text", 2, read_range, AS_TEXT),
    JS_CFUNC_MAGIC_DEF("bytes", 2, read_range, AS_BYTES),
    JS_CFUNC_MAGIC_DEF("open", 2, read_range, AS_DESCRIPTOR),
    JS_CFUNC_DEF("error", 4, make_error),
};

int rt_bind_archive(JSContext *ctx, JSValue exports) {
  return RT_EXPORT(ctx, exports, functions);
}
