#include "bind/sqlite/library.h"

#include <dlfcn.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum {
  OLDEST_VERSION = 3026000
};

static const int64_t MAX_SAFE_INTEGER = (INT64_C(1) << 53) - 1;

sql_library rt_sqlite;

static char load_failure[256];

#define NAME(name) "sqlite3_" #name "\0"
#define SESSION_NAME(name) "sqlite3" #name "\0"

static void open_library(void) {
  void *library = dlopen("libsqlite3.so.0", RTLD_LAZY | RTLD_LOCAL);
  if (library == NULL) {
    snprintf(load_failure, sizeof load_failure, "%s", dlerror());
    return;
  }
  const char *name = SQL_REQUIRED(NAME) SQL_OPTIONAL(NAME) SQL_SESSIONS(SESSION_NAME);
  size_t required = sizeof(struct {SQL_REQUIRED(SQL_POINTER)}) / sizeof(void *);
  for (size_t i = 0; *name != '\0'; name += strlen(name) + 1, i++) {
    void *function = dlsym(library, name);
    if (function == NULL && i < required) {
      snprintf(load_failure, sizeof load_failure, "the one installed lacks %s", name);
      return;
    }
    memcpy((char *)&rt_sqlite + i * sizeof function, &function, sizeof function);
  }
  if (rt_sqlite.libversion_number() < OLDEST_VERSION)
    snprintf(load_failure, sizeof load_failure, "%s is installed", rt_sqlite.libversion());
}

int sql_load(JSContext *ctx) {
  static uv_once_t once = UV_ONCE_INIT;
  uv_once(&once, open_library);
  if (load_failure[0] == '\0')
    return 0;
  /* Programs take this code to mean that they must do without. */
  rt_throw(ctx, RT_ERROR, "ERR_UNKNOWN_BUILTIN_MODULE",
           "node:sqlite needs the system's libsqlite3, 3.26 or later: %s", load_failure);
  return -1;
}

JSValue sql_throw_lack(JSContext *ctx, const char *feature) {
  return rt_throw(ctx, RT_ERROR, "ERR_GYRE_UNSUPPORTED", "The system's libsqlite3 (%s) lacks %s",
                  rt_sqlite.libversion(), feature);
}

static JSValue throw_error(JSContext *ctx, int code, const char *message, const char *meaning) {
  JSValue error = rt_error(ctx, RT_ERROR, "ERR_SQLITE_ERROR", "%s", message);
  bool failed = rt_set(ctx, error, "errcode", JS_NewInt32(ctx, code)) ||
                (meaning != NULL && rt_set(ctx, error, "errstr", JS_NewString(ctx, meaning)));
  error = rt_unless_failed(ctx, error, failed);
  return JS_IsException(error) ? error : JS_Throw(ctx, error);
}

JSValue sql_throw(JSContext *ctx, sqlite3 *db) {
  /* Both are read before the engine can collect a statement, which would clear them. */
  int code = rt_sqlite.extended_errcode(db);
  return throw_error(ctx, code, rt_sqlite.errmsg(db), rt_sqlite.errstr(code));
}

JSValue sql_throw_code(JSContext *ctx, int code) {
  return throw_error(ctx, code, rt_sqlite.errstr(code), NULL);
}

JSValue sql_new_string(JSContext *ctx, const char *text) {
  return text == NULL ? JS_NULL : rt_string_from_cstring(ctx, text);
}

JSValue sql_new_integer(JSContext *ctx, int64_t value, bool as_bigint) {
  if (as_bigint)
    return JS_NewBigInt64(ctx, value);
  if (value >= -MAX_SAFE_INTEGER && value <= MAX_SAFE_INTEGER)
    return JS_NewInt64(ctx, value);
  return rt_throw(ctx, RT_RANGE_ERROR, "ERR_OUT_OF_RANGE",
                  "Value is too large to be represented as a JavaScript number: %" PRId64, value);
}

JSValue sql_new_text(JSContext *ctx, const unsigned char *data, int length) {
  return data == NULL ? JS_ThrowOutOfMemory(ctx) : rt_string_from_utf8(ctx, data, (size_t)length);
}

JSValue sql_new_blob(JSContext *ctx, const void *data, int64_t length) {
  if (data == NULL && length > 0)
    return JS_ThrowOutOfMemory(ctx);
  return JS_NewUint8ArrayCopy(ctx, data != NULL ? data : "", (size_t)length);
}

bool sql_to_int64(JSContext *ctx, JSValueConst bigint, int64_t *result) {
  /* The conversion wraps around. */
  JS_ToBigInt64(ctx, result, bigint);
  JSValue converted = JS_NewBigInt64(ctx, *result);
  bool fits = JS_IsStrictEqual(ctx, converted, bigint);
  JS_FreeValue(ctx, converted);
  return fits;
}

const char *sql_to_cstring(JSContext *ctx, JSValueConst value) {
  if (JS_IsString(value))
    return JS_ToCString(ctx, value);
  JS_ThrowTypeError(ctx, "not a string");
  return NULL;
}
