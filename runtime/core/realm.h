/* Prepares the engine, and each realm in it, to stand in for V8. */
#ifndef RT_CORE_REALM_H
#define RT_CORE_REALM_H

#include <quickjs.h>

/* A realm with the language's own globals, and none of Node's. NULL if there is no memory. */
JSContext *rt_new_realm(JSRuntime *engine);

/* locale.c */
int rt_add_locale_methods(JSContext *ctx, JSValueConst global);

/* stack.c: lets the main thread recurse about as deeply as Node does. */
void rt_deepen_stack(JSRuntime *engine);

/* The size of a thread's stack on which calls nest as deeply as in that many megabytes of Node's,
 * and the part of it that the engine may use. */
size_t rt_size_stack(double node_mb, size_t *usable);

#endif
