/* Linear memory. It is mapped, so a page costs nothing until it is used. */
#include <assert.h>
#include <stdlib.h>
#include <sys/mman.h>

#include "bind/wasm/wasm.h"
#include "core/heap.h"

enum {
  /* The engine's longest ArrayBuffer. */
  MAX_PAGES = INT32_MAX / WASM_PAGE_BYTES,
  /* What a memory counts for at the least, since address space runs out too. */
  MAPPING_PRESSURE = 256 << 10,
  LEAST_PRESSURE = 32 << 20,
};

/* Shared by a memory and its ArrayBuffer, which may outlive it. */
typedef struct wasm_mapping {
  uint8_t *data;
  size_t reserved, usable, buffer_length;
  int users;
} wasm_mapping;

static _Thread_local size_t pressure, pressure_after_collection;

void wasm_add_pressure(JSContext *ctx, size_t bytes) {
  if (pressure > pressure_after_collection * 2 + LEAST_PRESSURE) {
    JS_RunGC(JS_GetRuntime(ctx));
    pressure_after_collection = pressure;
  }
  pressure += bytes;
}

void wasm_remove_pressure(size_t bytes) {
  assert(bytes <= pressure);
  pressure -= bytes;
  if (pressure < pressure_after_collection)
    pressure_after_collection = pressure;
}

static void release(wasm_mapping *mapping) {
  if (--mapping->users > 0)
    return;
  munmap(mapping->data, mapping->reserved);
  wasm_remove_pressure(mapping->usable + MAPPING_PRESSURE);
  free(mapping);
}

static void *reserve(size_t bytes) {
  return mmap(NULL, bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
}

/* Takes the address space for the maximum if there is enough, so that growing moves nothing. */
static wasm_mapping *new_mapping(JSContext *ctx, size_t max_bytes) {
  wasm_add_pressure(ctx, MAPPING_PRESSURE);
  size_t reserved = max_bytes + WASM_PAGE_BYTES;
  void *data = reserve(reserved);
  if (data == MAP_FAILED)
    data = reserve(reserved = WASM_PAGE_BYTES);
  wasm_mapping *mapping = data == MAP_FAILED ? NULL : malloc(sizeof *mapping);
  if (mapping != NULL) {
    *mapping = (wasm_mapping){.data = data, .reserved = reserved, .users = 1};
    return mapping;
  }
  if (data != MAP_FAILED)
    munmap(data, reserved);
  wasm_remove_pressure(MAPPING_PRESSURE);
  return NULL;
}

static bool extend(wasm_mapping *mapping, size_t bytes, bool may_move) {
  size_t opened = bytes < mapping->reserved ? bytes : mapping->reserved;
  if (mprotect(mapping->data, opened, PROT_READ | PROT_WRITE) < 0)
    return false;
  if (bytes > mapping->reserved) {
    void *data = mremap(mapping->data, mapping->reserved, bytes, may_move ? MREMAP_MAYMOVE : 0);
    if (data == MAP_FAILED)
      return false;
    mapping->data = data;
    mapping->reserved = bytes;
  }
  mapping->usable = bytes;
  return true;
}

static void *free_buffer(JSRuntime *engine, void *opaque, void *data, size_t size) {
  wasm_mapping *mapping = opaque;
  if (size == 0 && data != NULL) {
    rt_count_foreign_buffer(-(ptrdiff_t)mapping->buffer_length);
    release(mapping);
  }
  return NULL;
}

static JSValue new_buffer(JSContext *ctx, wasm_mapping *mapping) {
  JSValue buffer =
      JS_NewArrayBuffer(ctx, mapping->data, mapping->usable, 0, free_buffer, mapping, false);
  if (!JS_IsException(buffer)) {
    mapping->users++;
    mapping->buffer_length = mapping->usable;
    rt_count_foreign_buffer((ptrdiff_t)mapping->usable);
  }
  return buffer;
}

static int hold_buffer(JSContext *ctx, wasm_memory *self, JSValueConst buffer) {
  rt_bytes unused;
  return rt_pin_bytes(ctx, &self->buffer, buffer, &unused);
}

int32_t wasm_grow_memory(JSContext *ctx, wasm_memory *self, uint32_t pages) {
  uint32_t before = self->bytes.length / WASM_PAGE_BYTES;
  if (!wasm_fits(before, pages, self->max_pages))
    return -1;
  wasm_add_pressure(ctx, pages * WASM_PAGE_BYTES);
  JSValue buffer = JS_DupValue(ctx, self->buffer.array_buffer);
  rt_unpin(&self->buffer);
  bool has_pending_io = rt_is_pinned(buffer);
  bool has_grown = extend(self->mapping, (before + pages) * WASM_PAGE_BYTES, !has_pending_io);
  if (has_grown) {
    self->bytes = (wabt_memory){self->mapping->data, self->mapping->usable};
    /* Nothing says when that I/O has ended, so the mapping stays for good. */
    self->mapping->users += has_pending_io;
    JS_DetachArrayBuffer(ctx, buffer);
  } else {
    wasm_remove_pressure(pages * WASM_PAGE_BYTES);
    if (JS_IsObject(buffer))
      hold_buffer(ctx, self, buffer);
  }
  JS_FreeValue(ctx, buffer);
  return has_grown ? (int32_t)before : -1;
}

static JSValue construct(JSContext *ctx, JSValueConst new_target, int argc, JSValueConst *argv) {
  wasm_memory *self;
  JSValue object = rt_object_new(ctx, &wasm_memory_class, new_target, &self);
  if (JS_IsException(object) || rt_to_uint32(ctx, argv[0], &self->max_pages) < 0)
    return rt_unless_failed(ctx, object, true);
  if (self->max_pages > MAX_PAGES)
    self->max_pages = MAX_PAGES;
  self->mapping = new_mapping(ctx, self->max_pages * WASM_PAGE_BYTES);
  if (self->mapping == NULL)
    JS_ThrowRangeError(ctx, "WebAssembly.Memory(): could not allocate memory");
  return rt_unless_failed(ctx, object, self->mapping == NULL);
}

static JSValue grow(JSContext *ctx, JSValueConst object, int argc, JSValueConst *argv) {
  wasm_memory *self = rt_unwrap(ctx, object, &wasm_memory_class);
  uint32_t pages;
  if (self == NULL || rt_to_uint32(ctx, argv[0], &pages) < 0)
    return JS_EXCEPTION;
  return JS_NewInt32(ctx, wasm_grow_memory(ctx, self, pages));
}

static JSValue get_pages(JSContext *ctx, JSValueConst object) {
  wasm_memory *self = rt_unwrap(ctx, object, &wasm_memory_class);
  return self == NULL ? JS_EXCEPTION : JS_NewUint32(ctx, self->bytes.length / WASM_PAGE_BYTES);
}

static JSValue get_buffer(JSContext *ctx, JSValueConst object) {
  wasm_memory *self = rt_unwrap(ctx, object, &wasm_memory_class);
  if (self == NULL)
    return JS_EXCEPTION;
  if (JS_IsObject(self->buffer.array_buffer))
    return JS_DupValue(ctx, self->buffer.array_buffer);
  JSValue buffer = new_buffer(ctx, self->mapping);
  return rt_unless_failed(ctx, buffer,
                          JS_IsException(buffer) || hold_buffer(ctx, self, buffer) < 0);
}

static void mark_buffer(JSRuntime *engine, void *self, JS_MarkFunc *mark) {
  JS_MarkValue(engine, ((wasm_memory *)self)->buffer.array_buffer, mark);
}

static void finalize(JSRuntime *engine, void *data) {
  wasm_memory *self = data;
  rt_unpin(&self->buffer);
  if (self->mapping != NULL)
    release(self->mapping);
}

static const JSCFunctionListEntry methods[] = {
    JS_CFUNC_DEF("grow", 1, grow),
    JS_CGETSET_DEF("pages", get_pages, NULL),
    JS_CGETSET_DEF("buffer", get_buffer, NULL),
};

rt_class wasm_memory_class = {
    .name = "Memory",
    .size = sizeof(wasm_memory),
    .construct = construct,
    .construct_length = 1,
    .methods = methods,
    .method_count = RT_COUNT(methods),
    .mark = mark_buffer,
    .finalize = finalize,
};
