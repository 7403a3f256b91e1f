/* Errors in the shapes that Node gives them. */
#ifndef RT_CORE_ERRORS_H
#define RT_CORE_ERRORS_H

#include <quickjs.h>

/* "ENOENT: no such file or directory, rename 'a' -> 'b'", with errno, code, syscall, path and dest.
 * `status` is a negative libuv code; `path` and `dest` may be NULL. */
JSValue rt_uv_error(JSContext *ctx, int status, const char *syscall, const char *path,
                    const char *dest);

/* Throws such an error, without paths. */
JSValue rt_throw_uv(JSContext *ctx, int status, const char *syscall);

typedef enum {
  RT_ERROR,
  RT_TYPE_ERROR,
  RT_RANGE_ERROR,
} rt_error_type;

/* Makes, or throws, an error with a `code` property, which is left out if NULL. */
JSValue rt_error(JSContext *ctx, rt_error_type type, const char *code, const char *format, ...)
    __attribute__((format(printf, 4, 5)));
JSValue rt_throw(JSContext *ctx, rt_error_type type, const char *code, const char *format, ...)
    __attribute__((format(printf, 4, 5)));

/* Throws Node's ERR_INVALID_ARG_TYPE, with its full message. This runs JavaScript. */
JSValue rt_throw_argument_type(JSContext *ctx, const char *name, const char *expected,
                               JSValueConst value);

#endif
