#include <stdio.h>
#include <stdlib.h>

#include "bind/cache/private.h"

/* Takes a kind, a source and a name. Returns 1, or 0 if there is no cache. */
static int find_key(JSContext *ctx, JSValueConst *argv, cache_key *key) {
  if (!cache_is_on())
    return 0;
  engine_units units;
  JSValue source = rt_to_code_units(ctx, argv[1], &units);
  const char *kind = JS_IsException(source) ? NULL : rt_to_cstring(ctx, argv[0]);
  const char *name = kind == NULL ? NULL : rt_to_cstring(ctx, argv[2]);
  int status = -1;
  if (name != NULL) {
    /* The prefix keeps these apart from code, and from other text that has the same bytes. */
    char label[64];
    snprintf(label, sizeof label, "%s %s", units.wide ? "utf16" : "latin1", kind);
    status = cache_make_key(label, name, units.data, units.count << units.wide, key);
  }
  JS_FreeCString(ctx, name);
  JS_FreeCString(ctx, kind);
  JS_FreeValue(ctx, source);
  return status;
}

/* An entry is a byte that says whether the code units are wide, and then those. */
static JSValue find_text(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv) {
  cache_key key;
  cache_entry entry;
  int status = find_key(ctx, argv, &key);
  if (status <= 0 || !cache_find(&key, &entry))
    return status < 0 ? JS_EXCEPTION : JS_UNDEFINED;
  JSValue text = entry.bytes[0] ? rt_string_from_utf16(ctx, entry.bytes + 1, (entry.size - 1) / 2)
                                : rt_string_from_latin1(ctx, entry.bytes + 1, entry.size - 1);
  js_free(ctx, entry.allocation);
  return text;
}

static JSValue keep_text(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv) {
  cache_key key;
  int status = find_key(ctx, argv, &key);
  if (status <= 0)
    return status < 0 ? JS_EXCEPTION : JS_UNDEFINED;
  engine_units units;
  JSValue text = rt_to_code_units(ctx, argv[3], &units);
  if (JS_IsException(text))
    return text;
  size_t size = units.count << units.wide;
  uint8_t *entry = malloc(size + 1);
  if (entry != NULL) {
    entry[0] = units.wide;
    memcpy(entry + 1, units.data, size);
    cache_keep(&key, entry, size + 1);
  }
  free(entry);
  JS_FreeValue(ctx, text);
  return JS_UNDEFINED;
}

static JSValue is_turned_off(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv) {
  return JS_NewBool(ctx, cache_is_turned_off());
}

static JSValue open_folder(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv) {
  if (JS_IsUndefined(argv[0])) {
    const char *folder = cache_pack_is_served() ? NULL : cache_folder(true);
    return folder == NULL ? JS_NewInt32(ctx, UV_EACCES) : rt_string_from_cstring(ctx, folder);
  }
  const char *path = rt_to_cstring(ctx, argv[0]);
  if (path == NULL)
    return JS_EXCEPTION;
  int status = cache_pack_is_served() ? UV_EROFS : cache_move_folder(path);
  JS_FreeCString(ctx, path);
  return status < 0 ? JS_NewInt32(ctx, status) : JS_DupValue(ctx, argv[0]);
}

static JSValue start_pack(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv) {
  cache_start_pack();
  return JS_UNDEFINED;
}

static JSValue finish_pack(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv) {
  return cache_finish_pack(ctx);
}

static const JSCFunctionListEntry functions[] = {
    JS_CFUNC_DEF("findText", 3, find_text),        JS_CFUNC_DEF("keepText", 4, keep_text),
    JS_CFUNC_DEF("isTurnedOff", 0, is_turned_off), JS_CFUNC_DEF("openFolder", 1, open_folder),
    JS_CFUNC_DEF("startPack", 0, start_pack),      JS_CFUNC_DEF("finishPack", 0, finish_pack),
};

int rt_bind_cache(JSContext *ctx, JSValue exports) {
  rt_cache_read_environment();
  return RT_EXPORT(ctx, exports, functions);
}
