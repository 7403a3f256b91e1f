#include "core/link.h"
#include "core/runtime.h"

static _Thread_local rt_pin *pins;
static _Thread_local JSValue uint8_array, buffer_class;

/* Also gives the ArrayBuffer, borrowed. */
static int find_bytes(JSContext *ctx, JSValueConst value, rt_bytes *bytes, JSValueConst *owner) {
  static uint8_t nothing[1];
  engine_bytes found = {0};
  bool has_bytes = engine_get_bytes(value, &found);
  *bytes = (rt_bytes){found.data != NULL ? found.data : nothing, found.length};
  *owner = found.buffer;
  if (has_bytes)
    return 0;
  rt_throw(ctx, RT_TYPE_ERROR, "ERR_INVALID_ARG_TYPE",
           "The argument must be a Buffer, TypedArray, DataView or ArrayBuffer");
  return -1;
}

int rt_to_bytes(JSContext *ctx, JSValueConst value, rt_bytes *bytes) {
  JSValueConst owner;
  return find_bytes(ctx, value, bytes, &owner);
}

int rt_to_byte_range(JSContext *ctx, JSValueConst value, JSValueConst offset, JSValueConst length,
                     rt_bytes *bytes) {
  size_t start;
  if (rt_to_bytes(ctx, value, bytes) < 0 || rt_to_size(ctx, offset, bytes->length, &start) < 0) {
    return -1;
  }
  bytes->data += start;
  bytes->length -= start;
  return JS_IsUndefined(length) ? 0 : rt_to_size(ctx, length, bytes->length, &bytes->length);
}

/* A size of 0 frees them. */
static void *resize_bytes(JSRuntime *engine, void *opaque, void *data, size_t size) {
  return engine_resize_buffer_bytes(engine, data, size);
}

/* Loading runs JavaScript, which must not happen between reading bytes and copying them. */
static int load_buffer_class(JSContext *ctx) {
  if (JS_IsObject(buffer_class))
    return 0;
  JSValue exports = rt_require(ctx, "runtime/lib/buffer/class");
  if (JS_IsException(exports))
    return -1;
  buffer_class = JS_GetPropertyStr(ctx, exports, "Buffer");
  JS_FreeValue(ctx, exports);
  return JS_IsException(buffer_class) ? -1 : 0;
}

static void *allocate_bytes(JSContext *ctx, size_t length) {
  void *data = engine_resize_buffer_bytes(JS_GetRuntime(ctx), NULL, length > 0 ? length : 1);
  if (data == NULL)
    JS_ThrowOutOfMemory(ctx);
  return data;
}

JSValue rt_buffer_adopt(JSContext *ctx, void *data, size_t length) {
  if (data == NULL)
    data = js_malloc(ctx, 1);
  JSValue memory = load_buffer_class(ctx) < 0
                       ? JS_EXCEPTION
                       : JS_NewArrayBuffer(ctx, data, length, 0, resize_bytes, NULL, false);
  if (JS_IsException(memory)) {
    js_free(ctx, data);
    return memory;
  }
  JSValue buffer = JS_CallConstructor2(ctx, uint8_array, buffer_class, 1, &memory);
  JS_FreeValue(ctx, memory);
  return buffer;
}

JSValue rt_buffer_new(JSContext *ctx, size_t length, uint8_t **data) {
  *data = load_buffer_class(ctx) < 0 ? NULL : allocate_bytes(ctx, length);
  return *data == NULL ? JS_EXCEPTION : rt_buffer_adopt(ctx, *data, length);
}

JSValue rt_buffer_copy(JSContext *ctx, const void *data, size_t length) {
  void *copy = allocate_bytes(ctx, length);
  if (copy == NULL)
    return JS_EXCEPTION;
  if (length > 0)
    memcpy(copy, data, length);
  return rt_buffer_adopt(ctx, copy, length);
}

int rt_pin_bytes(JSContext *ctx, rt_pin *pin, JSValueConst value, rt_bytes *bytes) {
  JSValueConst owner;
  if (find_bytes(ctx, value, bytes, &owner) < 0)
    return -1;
  pin->array_buffer = JS_DupValue(ctx, owner);
  RT_LINK(&pins, pin);
  return 0;
}

void rt_unpin(rt_pin *pin) {
  if (pin->link == NULL)
    return;
  RT_UNLINK(pin);
  JSValue owner = pin->array_buffer;
  *pin = (rt_pin){0};
  JS_FreeValue(rt_context(), owner);
}

bool rt_is_pinned(JSValueConst array_buffer) {
  if (!JS_IsObject(array_buffer))
    return false;
  for (const rt_pin *pin = pins; pin != NULL; pin = pin->next) {
    if (JS_VALUE_GET_PTR(pin->array_buffer) == JS_VALUE_GET_PTR(array_buffer))
      return true;
  }
  return false;
}

static JSValue unless_pinned(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv,
                             int magic, JSValue *original) {
  /* Converted first, since a valueOf method could start a write. */
  JSValue length = JS_UNDEFINED;
  if (argc > 0 && !JS_IsUndefined(argv[0])) {
    double number;
    if (JS_ToFloat64(ctx, &number, argv[0]) < 0)
      return JS_EXCEPTION;
    length = JS_NewFloat64(ctx, number);
  }
  if (rt_is_pinned(self))
    return JS_ThrowTypeError(ctx, "The ArrayBuffer is in use by pending I/O or by WebAssembly");
  return JS_Call(ctx, original[0], self, 1, &length);
}

int rt_guard_pins(JSContext *ctx) {
  static const char *const names[] = {"resize", "transfer", "transferToFixedLength"};
  JSValue global = JS_GetGlobalObject(ctx);
  if (!JS_IsObject(uint8_array))
    uint8_array = JS_GetPropertyStr(ctx, global, "Uint8Array");
  JSValue constructor = JS_GetPropertyStr(ctx, global, "ArrayBuffer");
  JSValue prototype = JS_GetPropertyStr(ctx, constructor, "prototype");
  JS_FreeValue(ctx, constructor);
  JS_FreeValue(ctx, global);
  int status = 0;
  for (int i = 0; i < RT_COUNT(names) && status >= 0; i++) {
    JSValue original = JS_GetPropertyStr(ctx, prototype, names[i]);
    int length = strcmp(names[i], "resize") == 0;
    JSValue guarded = JS_NewCFunctionData2(ctx, unless_pinned, names[i], length, 0, 1, &original);
    JS_FreeValue(ctx, original);
    status = JS_SetPropertyStr(ctx, prototype, names[i], guarded);
  }
  JS_FreeValue(ctx, prototype);
  return status < 0 ? -1 : 0;
}
