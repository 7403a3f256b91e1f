/* The memory behind ArrayBuffers and their views. */
#ifndef RT_CORE_BYTES_H
#define RT_CORE_BYTES_H

#include <quickjs.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct {
  uint8_t *data; /* never NULL, even when empty */
  size_t length;
} rt_bytes;

/* The bytes of a typed array, DataView, ArrayBuffer or SharedArrayBuffer; a detached one is empty.
 * They are valid only until JavaScript next runs. */
int rt_to_bytes(JSContext *ctx, JSValueConst value, rt_bytes *bytes);

/* The same, narrowed to a range that is checked. An undefined `length` means the rest. */
int rt_to_byte_range(JSContext *ctx, JSValueConst value, JSValueConst offset, JSValueConst length,
                     rt_bytes *bytes);

/* A new Buffer holding a copy. */
JSValue rt_buffer_copy(JSContext *ctx, const void *data, size_t length);

/* A new Buffer whose bytes, at `*data`, are uninitialised: fill all of them. */
JSValue rt_buffer_new(JSContext *ctx, size_t length, uint8_t **data);

/* A new Buffer that TAKES `data`, even on failure. It must come from js_malloc or js_realloc. */
JSValue rt_buffer_adopt(JSContext *ctx, void *data, size_t length);

/* Keeps memory in place while the kernel or another thread uses it: the ArrayBuffer stays alive,
 * and transferring or resizing it throws. A pin must not move while held. All zeros means not held.
 */
typedef struct rt_pin {
  JSValue array_buffer;
  struct rt_pin *next;
  struct rt_pin **link;
} rt_pin;

/* Like rt_to_bytes, but the bytes stay valid until rt_unpin. */
int rt_pin_bytes(JSContext *ctx, rt_pin *pin, JSValueConst value, rt_bytes *bytes);
void rt_unpin(rt_pin *pin);

/* Whoever calls JS_DetachArrayBuffer asks this first. */
bool rt_is_pinned(JSValueConst array_buffer);

/* Makes a new realm's ArrayBuffer methods respect pins. */
int rt_guard_pins(JSContext *ctx);

#endif
