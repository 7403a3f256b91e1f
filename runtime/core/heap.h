/* The engine's memory. */
#ifndef RT_CORE_HEAP_H
#define RT_CORE_HEAP_H

#include <quickjs.h>

JSRuntime *rt_new_engine(void);

/* Called between callbacks, when most of what the last ones made is garbage. */
void rt_heap_tidy(void);

/* Neither of these counts the bytes of ArrayBuffers. */
size_t rt_heap_used(void);
size_t rt_heap_limit(void);
void rt_set_heap_limit(size_t bytes);

/* An ArrayBuffer over memory from malloc, which it takes even if it fails. */
JSValue rt_adopt_array_buffer(JSContext *ctx, void *data, size_t length);

/* js_realloc for the runtime's own bookkeeping: running out ends the process. */
void *rt_must_realloc(void *memory, size_t size);

#endif
