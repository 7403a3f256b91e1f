#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "core/runtime.h"

static JSValue new_error(JSContext *ctx, rt_error_type type, const char *format,
                         va_list arguments) {
  static const char *const names[] = {"Error", "TypeError", "RangeError"};
  char *text;
  int length = vasprintf(&text, format, arguments);
  if (length < 0)
    return JS_ThrowOutOfMemory(ctx);
  JSValue message = rt_string_from_utf8(ctx, text, length);
  free(text);
  if (JS_IsException(message))
    return message;
  JSValue global = JS_GetGlobalObject(ctx);
  JSValue constructor = rt_peek(ctx, global, names[type]);
  JSValue error = JS_CallConstructor(ctx, constructor, 1, &message);
  JS_FreeValue(ctx, constructor);
  JS_FreeValue(ctx, global);
  JS_FreeValue(ctx, message);
  return error;
}

static JSValue with_code(JSContext *ctx, JSValue error, const char *code) {
  bool failed = code != NULL && rt_set(ctx, error, "code", JS_NewString(ctx, code));
  return rt_unless_failed(ctx, error, failed);
}

static JSValue throw_made(JSContext *ctx, JSValue error) {
  return JS_IsException(error) ? error : JS_Throw(ctx, error);
}

JSValue rt_error(JSContext *ctx, rt_error_type type, const char *code, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  JSValue error = new_error(ctx, type, format, arguments);
  va_end(arguments);
  return with_code(ctx, error, code);
}

JSValue rt_throw(JSContext *ctx, rt_error_type type, const char *code, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  JSValue error = new_error(ctx, type, format, arguments);
  va_end(arguments);
  return throw_made(ctx, with_code(ctx, error, code));
}

JSValue rt_uv_error(JSContext *ctx, int status, const char *syscall, const char *path,
                    const char *dest) {
  char code[64], description[128];
  uv_err_name_r(status, code, sizeof code);
  uv_strerror_r(status, description, sizeof description);
  JSValue error = rt_error(ctx, RT_ERROR, NULL, "%s: %s, %s%s%s%s%s%s%s", code, description,
                           syscall, path ? " '" : "", path ? path : "", path ? "'" : "",
                           dest ? " -> '" : "", dest ? dest : "", dest ? "'" : "");
  bool failed = rt_set(ctx, error, "errno", JS_NewInt32(ctx, status)) ||
                rt_set(ctx, error, "code", JS_NewString(ctx, code)) ||
                rt_set(ctx, error, "syscall", JS_NewString(ctx, syscall)) ||
                (path != NULL && rt_set(ctx, error, "path", rt_string_from_cstring(ctx, path))) ||
                (dest != NULL && rt_set(ctx, error, "dest", rt_string_from_cstring(ctx, dest)));
  return rt_unless_failed(ctx, error, failed);
}

JSValue rt_throw_uv(JSContext *ctx, int status, const char *syscall) {
  return throw_made(ctx, rt_uv_error(ctx, status, syscall, NULL, NULL));
}

JSValue rt_throw_argument_type(JSContext *ctx, const char *name, const char *expected,
                               JSValueConst value) {
  JSValue argv[] = {JS_NewString(ctx, name), JS_NewString(ctx, expected), value};
  JSValue error = rt_invoke(ctx, "runtime/lib/internal/errors", "invalidArgType", 3, argv);
  JS_FreeValue(ctx, argv[0]);
  JS_FreeValue(ctx, argv[1]);
  return throw_made(ctx, error);
}
