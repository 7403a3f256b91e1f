/* The engine's memory. */
#ifndef RT_CORE_HEAP_H
#define RT_CORE_HEAP_H

#include <quickjs.h>
#include <stddef.h>

JSRuntime *rt_new_engine(void);

/* In a worker: frees all that the engine has allocated, js_malloc's blocks included. */
void rt_free_engine(void);

/* Called between callbacks, when most of what the last ones made is garbage. */
void rt_heap_tidy(void);

/* Neither of these counts the bytes of ArrayBuffers. */
size_t rt_heap_used(void);
size_t rt_heap_limit(void);
void rt_set_heap_limit(size_t bytes);

/* An ArrayBuffer over memory from malloc, which it takes even if it fails. */
JSValue rt_adopt_array_buffer(JSContext *ctx, void *data, size_t length);

/* For the length of an ArrayBuffer over other memory, as it is made and as it is freed. */
void rt_count_foreign_buffer(ptrdiff_t change);

/* js_realloc for the runtime's own bookkeeping: running out ends the process. */
void *rt_must_realloc(void *memory, size_t size);

/* Notes that the runtime has begun, or ceased, to hold so many bytes alive. Growth that cannot be
 * garbage is no reason to look for cycles. */
void rt_count_rooted(ptrdiff_t change);

#endif
