/* The cache of compiled code, for the loader and for compiled programs. See docs/cache.md. */
#ifndef RT_BIND_CACHE_CACHE_H
#define RT_BIND_CACHE_CACHE_H

#include "core/runtime.h"

/* Notes what the environment says, before a program can change it. Makes no system call. */
void rt_cache_read_environment(void);

/* From now on the process only reads the folder. Call it before any worker starts. */
void rt_cache_stop_writing(void);

/* Like JS_Eval and engine_compile_module. They TAKE `source`, a result of JS_ToCStringLen. */
JSValue rt_cache_run_script(JSContext *ctx, const char *source, size_t length, const char *name);
JSModuleDef *rt_cache_compile_module(JSContext *ctx, const char *source, size_t length,
                                     const char *name);

/* Serves the entries of a result of finishPack(), in place of the user's folder. The bytes need no
 * alignment, are trusted, and must last as long as the process. Call it before any worker starts.
 * Returns false, and changes nothing, if they are not a pack of this format. */
bool rt_cache_serve_pack(const void *pack, size_t size);

#endif
