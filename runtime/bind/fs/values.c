/* Paths, names and file status, to and from JavaScript. */
#include <string.h>

#include "bind/fs/private.h"

static char *copy_path(JSContext *ctx, const void *data, size_t length) {
  if (memchr(data, '\0', length) == NULL)
    return js_strndup(ctx, data, length);
  JS_ThrowTypeError(ctx, "a path cannot contain NUL");
  return NULL;
}

char *fs_to_path(JSContext *ctx, JSValueConst value) {
  if (!JS_IsString(value)) {
    rt_bytes bytes;
    return rt_to_bytes(ctx, value, &bytes) < 0 ? NULL : copy_path(ctx, bytes.data, bytes.length);
  }
  rt_text text;
  if (rt_to_utf8(ctx, value, &text) < 0)
    return NULL;
  char *path = copy_path(ctx, text.data, text.length);
  rt_text_free(ctx, &text);
  return path;
}

int fs_to_encoding(JSContext *ctx, JSValueConst value, int *encoding) {
  rt_encoding named = RT_UTF8;
  if (!JS_IsUndefined(value) && rt_to_encoding(ctx, value, &named) < 0)
    return -1;
  *encoding = JS_IsUndefined(value) ? FS_AS_BUFFER : (int)named;
  return 0;
}

JSValue fs_new_name(JSContext *ctx, const char *name, int encoding) {
  if (encoding == FS_AS_BUFFER)
    return rt_buffer_copy(ctx, name, strlen(name));
  return rt_decode(ctx, encoding, (const uint8_t *)name, strlen(name));
}

int fs_add_entry(JSContext *ctx, JSValueConst list, uint32_t *index, const uv_dirent_t *entry,
                 int encoding, bool typed) {
  if (rt_set_index(ctx, list, (*index)++, fs_new_name(ctx, entry->name, encoding)))
    return -1;
  return typed ? rt_set_index(ctx, list, (*index)++, JS_NewInt32(ctx, entry->type)) : 0;
}

void fs_complete(rt_request *request, JSValue result) {
  if (JS_IsException(result)) {
    rt_request_complete(request, 1, (JSValue[]){JS_GetException(rt_context())});
  } else {
    rt_request_complete(request, JS_IsUndefined(result) ? 1 : 2, (JSValue[]){JS_NULL, result});
  }
}

/* A class of lib/fs/stats.js, whose instances are made here without running its constructor. */
typedef struct {
  const char *name;
  const char *fields[18];
  JSAtom atoms[18];
  JSValue prototype;
} record_type;

static int prepare(JSContext *ctx, record_type *type) {
  JSValue module = rt_require(ctx, "runtime/lib/fs/stats");
  if (JS_IsException(module))
    return -1;
  JSValue constructor = JS_GetPropertyStr(ctx, module, type->name);
  JSValue prototype = JS_GetPropertyStr(ctx, constructor, "prototype");
  JS_FreeValue(ctx, constructor);
  JS_FreeValue(ctx, module);
  if (JS_IsException(prototype))
    return -1;
  rt_keep(&type->prototype, prototype);
  for (int i = 0; i < RT_COUNT(type->fields) && type->fields[i]; i++) {
    type->atoms[i] = rt_atom(ctx, type->fields[i]);
  }
  return 0;
}

/* Takes ownership of the values, of which there is one for each field. */
static JSValue new_record(JSContext *ctx, record_type *type, JSValue *values, int count) {
  bool failed = !JS_IsObject(type->prototype) && prepare(ctx, type) < 0;
  JSValue record = failed ? JS_EXCEPTION : JS_NewObjectProto(ctx, type->prototype);
  for (int i = 0; i < count; i++) {
    failed = failed || JS_IsException(record) || JS_IsException(values[i]);
    if (failed) {
      JS_FreeValue(ctx, values[i]);
    } else {
      failed = JS_DefinePropertyValue(ctx, record, type->atoms[i], values[i], JS_PROP_C_W_E) < 0;
    }
  }
  return rt_unless_failed(ctx, record, failed);
}

static JSValue new_count(JSContext *ctx, uint64_t count, bool bigint) {
  return bigint ? JS_NewBigUint64(ctx, count) : JS_NewFloat64(ctx, (double)count);
}

#define STAT_FIELDS                                                                                \
  "dev", "mode", "nlink", "uid", "gid", "rdev", "blksize", "ino", "size", "blocks", "atimeMs",     \
      "mtimeMs", "ctimeMs", "birthtimeMs"

JSValue fs_new_stats(JSContext *ctx, const uv_stat_t *stat, bool bigint) {
  static _Thread_local record_type plain = {.name = "Stats", .fields = {STAT_FIELDS}};
  static _Thread_local record_type exact = {
      .name = "BigIntStats",
      .fields = {STAT_FIELDS, "atimeNs", "mtimeNs", "ctimeNs", "birthtimeNs"}};
  const uint64_t counts[] = {stat->st_dev,  stat->st_mode,  stat->st_nlink,   stat->st_uid,
                             stat->st_gid,  stat->st_rdev,  stat->st_blksize, stat->st_ino,
                             stat->st_size, stat->st_blocks};
  const uv_timespec_t times[] = {stat->st_atim, stat->st_mtim, stat->st_ctim, stat->st_birthtim};
  JSValue values[18];
  int count = 0;
  for (int i = 0; i < RT_COUNT(counts); i++)
    values[count++] = new_count(ctx, counts[i], bigint);
  for (int i = 0; i < RT_COUNT(times); i++) {
    uint64_t seconds = times[i].tv_sec;
    values[count++] =
        bigint ? JS_NewBigInt64(ctx, seconds * 1000 + times[i].tv_nsec / 1000000)
               : JS_NewFloat64(ctx, (double)times[i].tv_sec * 1e3 + (double)times[i].tv_nsec / 1e6);
  }
  for (int i = 0; bigint && i < RT_COUNT(times); i++) {
    values[count++] =
        JS_NewBigInt64(ctx, (uint64_t)times[i].tv_sec * 1000000000 + times[i].tv_nsec);
  }
  return new_record(ctx, bigint ? &exact : &plain, values, count);
}

JSValue fs_new_statfs(JSContext *ctx, const uv_statfs_t *stat, bool bigint) {
  static _Thread_local record_type type = {
      .name = "StatFs",
      .fields = {"type", "bsize", "frsize", "blocks", "bfree", "bavail", "files", "ffree"}};
  const uint64_t counts[] = {stat->f_type,  stat->f_bsize,  stat->f_frsize, stat->f_blocks,
                             stat->f_bfree, stat->f_bavail, stat->f_files,  stat->f_ffree};
  JSValue values[RT_COUNT(counts)];
  for (int i = 0; i < RT_COUNT(counts); i++)
    values[i] = new_count(ctx, counts[i], bigint);
  return new_record(ctx, &type, values, RT_COUNT(counts));
}
