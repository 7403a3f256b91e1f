/* Scripts and modules. An image holds no name, so copies of a file share one entry. */
#include "bind/cache/private.h"

enum {
  /* Below this, compiling costs about as much as finding and reading an entry. */
  SMALLEST_SOURCE = 1024
};

/* Not `-e`, standard input or a data: URL, which may never have been meant for a disk. */
static bool is_from_a_file(const char *name) {
  return name[0] == '/' || strncmp(name, "file:", 5) == 0 || strncmp(name, "node:", 5) == 0;
}

static bool find_key(const char *kind, const char *source, size_t length, const char *name,
                     cache_key *key) {
  return length >= SMALLEST_SOURCE && is_from_a_file(name) && cache_is_on() &&
         cache_make_key(kind, "", source, length, key);
}

/* A miss runs from the new image too, so that the first run is no different from the next. */
static bool get_image(JSContext *ctx, const cache_key *key, const char *source, size_t length,
                      const char *name, bool is_module, engine_image *image) {
  cache_entry entry;
  if (!cache_find(key, &entry)) {
    entry.bytes = entry.allocation =
        engine_compile_image(ctx, source, length, name, is_module, &entry.size);
    if (entry.bytes == NULL) {
      JS_FreeCString(ctx, source);
      return false;
    }
    cache_keep(key, entry.bytes, entry.size);
  }
  *image = (engine_image){entry.bytes, entry.size, entry.allocation, source};
  return true;
}

JSValue rt_cache_run_script(JSContext *ctx, const char *source, size_t length, const char *name) {
  cache_key key;
  engine_image image;
  if (find_key("script", source, length, name, &key)) {
    return get_image(ctx, &key, source, length, name, false, &image)
               ? engine_run_script_image(ctx, &image, name)
               : JS_EXCEPTION;
  }
  JSValue result = JS_Eval(ctx, source, length, name, JS_EVAL_TYPE_GLOBAL);
  JS_FreeCString(ctx, source);
  return result;
}

JSModuleDef *rt_cache_compile_module(JSContext *ctx, const char *source, size_t length,
                                     const char *name) {
  cache_key key;
  engine_image image;
  if (find_key("module", source, length, name, &key)) {
    return get_image(ctx, &key, source, length, name, true, &image)
               ? engine_load_module_image(ctx, &image, name)
               : NULL;
  }
  JSModuleDef *module = engine_compile_module(ctx, source, length, name);
  JS_FreeCString(ctx, source);
  return module;
}
