/* The runtime: one engine and one loop for the main thread, and one for each worker. So a static
 * variable that holds engine values, or belongs to a loop, is _Thread_local.
 *
 * This is the header that bindings include. Unless a comment says otherwise, JSValueConst
 * parameters are borrowed, returned values are owned by the caller, and a function that takes a
 * JSContext fails by throwing and returning -1, NULL or JS_EXCEPTION. A JSValue of all zero bytes
 * is the integer 0, so zeroed structures are safe to free and to mark. */
#ifndef RT_CORE_RUNTIME_H
#define RT_CORE_RUNTIME_H

#include <engine.h>
#include <stdbool.h>
#include <uv.h>

#include "core/bytes.h"
#include "core/callback.h"
#include "core/class.h"
#include "core/errors.h"
#include "core/handle.h"
#include "core/request.h"
#include "core/text.h"
#include "core/values.h"

uv_loop_t *rt_loop(void);

/* For a caller that can do without one: returns a libuv code, where rt_loop ends the process. */
int rt_make_loop(void);

/* NULL until something has called rt_loop. */
uv_loop_t *rt_loop_if_made(void);

extern _Thread_local JSContext *rt_main_realm;

/* The main realm, in which all built-in code runs. */
static inline JSContext *rt_context(void) {
  return rt_main_realm;
}

/* The monotonic clock behind every time that JavaScript can read. */
uint64_t rt_now_ns(void);

/* The exports of a built-in file or binding, named by its path from the project's root without an
 * extension: "runtime/lib/buffer/class", "runtime/bind/fs". */
JSValue rt_require(JSContext *ctx, const char *id);

/* Calls one of its exports. */
JSValue rt_invoke(JSContext *ctx, const char *id, const char *name, int argc, JSValueConst *argv);

/* Stores `value`, which it takes, in a static variable, and releases what was there. */
void rt_keep(JSValue *slot, JSValue value);

/* Like JS_NewAtom, for a static variable: the runtime owns the result. */
JSAtom rt_atom(JSContext *ctx, const char *name);

/* Registers work for the end of the thread, after the 'exit' event, such as restoring a terminal.
 * Hooks run last to first and must not call JavaScript. The caller owns `hook`, one to a thread.
 * The engine's own memory, values and atoms need no hook: they go with the engine. */
typedef struct rt_exit_hook {
  void (*run)(void);
  struct rt_exit_hook *next;
} rt_exit_hook;
void rt_at_exit(rt_exit_hook *hook);

#endif
