#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "bind/cache/cache.h"
#include "bind/loader/es_module.h"
#include "core/archive.h"
#include "core/builtins.h"
#include "core/runtime.h"
#include "core/uncaught.h"

enum {
  LARGEST_SOURCE = 512 << 20
};

static JSValue kind_of(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv) {
  const char *path = rt_to_cstring(ctx, argv[0]);
  if (path == NULL)
    return JS_EXCEPTION;
  struct stat facts;
  int status = stat(path, &facts);
  JS_FreeCString(ctx, path);
  if (status < 0)
    return JS_UNDEFINED;
  return JS_NewAtomString(ctx, S_ISDIR(facts.st_mode) ? "directory" : "file");
}

static JSValue real_path(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv) {
  const char *path = rt_to_cstring(ctx, argv[0]);
  if (path == NULL)
    return JS_EXCEPTION;
  char resolved[PATH_MAX];
  /* A pipe, such as /dev/stdin, has no other name. */
  JSValue result = rt_string_from_cstring(ctx, realpath(path, resolved) ? resolved : path);
  JS_FreeCString(ctx, path);
  return result;
}

/* Returns the length read into `*data`, which the caller frees, or a negative error. */
static ssize_t read_all(int fd, char **data) {
  struct stat facts;
  if (fstat(fd, &facts) < 0)
    return -errno;
  if (facts.st_size > LARGEST_SOURCE)
    return UV_EFBIG;
  size_t length = 0, capacity = 0;
  for (;;) {
    if (length > LARGEST_SOURCE)
      return UV_EFBIG;
    if (length == capacity) {
      capacity = 2 * capacity + facts.st_size + 512;
      char *larger = realloc(*data, capacity);
      if (larger == NULL)
        return UV_ENOMEM;
      *data = larger;
    }
    ssize_t count = read(fd, *data + length, capacity - length);
    if (count == 0)
      return (ssize_t)length;
    if (count > 0) {
      length += count;
    } else if (errno == EAGAIN) {
      poll(&(struct pollfd){.fd = fd, .events = POLLIN}, 1, -1);
    } else if (errno != EINTR) {
      return -errno;
    }
  }
}

static JSValue read_descriptor(JSContext *ctx, int fd, const char *path) {
  char *data = NULL;
  ssize_t length = read_all(fd, &data);
  JSValue text;
  if (length < 0 || data == NULL) {
    text = JS_Throw(ctx, rt_uv_error(ctx, (int)length, "read", path, NULL));
  } else {
    int mark = length >= 3 && memcmp(data, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
    text = rt_string_from_utf8(ctx, data + mark, length - mark);
  }
  free(data);
  return text;
}

static JSValue read_text(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv) {
  if (JS_VALUE_GET_TAG(argv[0]) == JS_TAG_INT) {
    return read_descriptor(ctx, JS_VALUE_GET_INT(argv[0]), NULL);
  }
  const char *path = rt_to_cstring(ctx, argv[0]);
  if (path == NULL)
    return JS_EXCEPTION;
  int fd = open(path, O_RDONLY | O_CLOEXEC);
  JSValue text = fd < 0 ? JS_Throw(ctx, rt_uv_error(ctx, -errno, "open", path, NULL))
                        : read_descriptor(ctx, fd, path);
  if (fd >= 0)
    close(fd);
  JS_FreeCString(ctx, path);
  return text;
}

static JSValue evaluate(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv) {
  size_t length;
  const char *source = JS_ToCStringLen(ctx, &length, argv[0]);
  const char *name = source == NULL ? NULL : rt_to_cstring(ctx, argv[1]);
  JSValue result;
  if (name != NULL && !JS_ToBool(ctx, argv[2])) {
    result = rt_cache_run_script(ctx, source, length, name);
  } else {
    result = name == NULL ? JS_EXCEPTION : JS_Eval(ctx, source, length, name, JS_EVAL_FLAG_ASYNC);
    JS_FreeCString(ctx, source);
  }
  JS_FreeCString(ctx, name);
  return result;
}

static JSValue has_builtin(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv) {
  const char *id = rt_to_cstring(ctx, argv[0]);
  if (id == NULL)
    return JS_EXCEPTION;
  bool exists = rt_builtin_exists(id);
  JS_FreeCString(ctx, id);
  return JS_NewBool(ctx, exists);
}

static JSValue outcome_of(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv) {
  JSPromiseStateEnum state = JS_PromiseState(ctx, argv[0]);
  if (state != JS_PROMISE_FULFILLED && state != JS_PROMISE_REJECTED)
    return JS_UNDEFINED;
  JSValue outcome = JS_NewObject(ctx);
  bool failed = rt_set(ctx, outcome, "failed", JS_NewBool(ctx, state == JS_PROMISE_REJECTED)) ||
                rt_set(ctx, outcome, "value", JS_PromiseResult(ctx, argv[0]));
  return rt_unless_failed(ctx, outcome, failed);
}

static JSValue forget_rejections(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv) {
  rt_forget_rejections(argv[0]);
  return JS_UNDEFINED;
}

static const JSCFunctionListEntry functions[] = {
    JS_CFUNC_DEF("kindOf", 1, kind_of),
    JS_CFUNC_DEF("realPath", 1, real_path),
    JS_CFUNC_DEF("readText", 1, read_text),
    JS_CFUNC_DEF("evaluate", 3, evaluate),
    JS_CFUNC_DEF("hasBuiltin", 1, has_builtin),
    JS_CFUNC_DEF("outcomeOf", 1, outcome_of),
    JS_CFUNC_DEF("forgetRejections", 1, forget_rejections),
};

int rt_bind_loader(JSContext *ctx, JSValue exports) {
  rt_cache_read_environment();
  if (RT_EXPORT(ctx, exports, functions) < 0 ||
      rt_overlay_archive(ctx, "runtime/lib/archive/loader", exports) < 0)
    return -1;
  return rt_class_export(ctx, exports, &rt_es_module_class);
}
