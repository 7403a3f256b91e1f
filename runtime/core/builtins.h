/* The scripts and bindings that are compiled in. The build generates these tables. */
#ifndef RT_CORE_BUILTINS_H
#define RT_CORE_BUILTINS_H

#include <quickjs.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct {
  const char *id;
  const char *label; /* a script's name in stack traces */
  uint32_t offset;   /* a script's place in rt_bytecode */
  uint32_t size;
  int (*bind)(JSContext *ctx, JSValue exports); /* NULL for a script */
} rt_builtin;

/* A global that is the export of the same name from rt_builtins[builtin]. */
typedef struct {
  const char *name;
  int builtin;
} rt_lazy_global;

extern const uint8_t rt_bytecode[];
extern const rt_builtin rt_builtins[]; /* sorted by id */
extern const int rt_builtin_count;
extern _Thread_local JSValue
    rt_builtin_modules[]; /* the `module` object of each one that has begun to load */
extern const rt_lazy_global rt_lazy_globals[];
extern const int rt_lazy_global_count;
extern const char *const rt_original_globals[]; /* ends with NULL */

/* Keeps the language's constructors for the built-ins. Call it before any script runs. */
int rt_keep_original_globals(JSContext *ctx, JSValueConst global);
int rt_define_lazy_globals(JSContext *ctx, JSValueConst global);

bool rt_builtin_exists(const char *id);
bool rt_builtin_is_loaded(const char *id);

#endif
