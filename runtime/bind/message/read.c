/* Turns a message into a value. Only write.c makes messages, so their form is trusted. */
#include <assert.h>
#include <stdlib.h>

#include "bind/message/channel.h"
#include "bind/message/message.h"
#include "core/heap.h"

typedef struct {
  JSContext *ctx;
  JSValueConst create, fill;
  message *source;
  const uint8_t *next;
  JSValue *numbered; /* owned */
  uint32_t count, capacity;
} reader;

static const void *take(reader *self, size_t length) {
  assert(length <= (size_t)(self->source->bytes + self->source->length - self->next));
  self->next += length;
  return self->next - length;
}

static uint32_t take_count(reader *self) {
  uint32_t count;
  memcpy(&count, take(self, sizeof count), sizeof count);
  return count;
}

static bool skip(reader *self, message_tag tag) {
  return *self->next == tag && take(self, 1) != NULL;
}

static uint32_t reserve_number(reader *self) {
  if (self->count == self->capacity) {
    self->capacity = 2 * self->capacity + 8;
    self->numbered = rt_must_realloc(self->numbered, self->capacity * sizeof *self->numbered);
  }
  self->numbered[self->count] = JS_UNDEFINED;
  return self->count++;
}

static JSValue remember(reader *self, uint32_t number, JSValue value) {
  self->numbered[number] = JS_DupValue(self->ctx, value);
  return value;
}

static JSValue read_value(reader *self);

static int read_property(reader *self, JSValueConst object) {
  JSValue name = read_value(self);
  JSAtom key = JS_IsException(name) ? JS_ATOM_NULL : JS_ValueToAtom(self->ctx, name);
  JS_FreeValue(self->ctx, name);
  JSValue value = key == JS_ATOM_NULL ? JS_EXCEPTION : read_value(self);
  int status = JS_IsException(value)
                   ? -1
                   : JS_DefinePropertyValue(self->ctx, object, key, value, JS_PROP_C_W_E);
  JS_FreeAtom(self->ctx, key);
  return status;
}

static int read_elements(reader *self, JSValueConst array) {
  uint32_t length = take_count(self), count = take_count(self);
  for (uint32_t i = 0; i < count; i++) {
    if (!skip(self, TAG_HOLE) && rt_set_index(self->ctx, array, i, read_value(self)) != 0)
      return -1;
  }
  return JS_SetLength(self->ctx, array, length);
}

static JSValue read_object(reader *self, bool is_array) {
  JSValue object = remember(self, reserve_number(self),
                            is_array ? JS_NewArray(self->ctx) : JS_NewObject(self->ctx));
  bool failed = JS_IsException(object) || (is_array && read_elements(self, object) < 0);
  while (!failed && !skip(self, TAG_END))
    failed = read_property(self, object) < 0;
  return rt_unless_failed(self->ctx, object, failed);
}

static JSValue read_part(reader *self) {
  message_part *part = &self->source->parts[take_count(self)];
  void *data = part->data;
  if (part->kind == PART_SHARED)
    return JS_NewArrayBuffer(self->ctx, data, part->length, 0, NULL, NULL, true);
  if (self->source->is_broadcast) {
    assert(part->kind == PART_BYTES);
    return JS_NewArrayBufferCopy(self->ctx, data, part->length);
  }
  part->data = NULL;
  if (part->kind == PART_BYTES)
    return rt_adopt_array_buffer(self->ctx, data, part->length);
  /* A getter may have closed the port while the message was being written. */
  return port_new(self->ctx, data != NULL ? data : channel_new_closed());
}

static JSValue read_described(reader *self) {
  JSContext *ctx = self->ctx;
  uint32_t number = reserve_number(self);
  JSValue kind = read_value(self);
  JSValue shell = JS_IsException(kind) ? JS_EXCEPTION : read_value(self);
  JSValue value = JS_IsException(shell)
                      ? JS_EXCEPTION
                      : JS_Call(ctx, self->create, JS_UNDEFINED, 2, (JSValue[]){kind, shell});
  remember(self, number, value);
  JSValue contents = JS_IsException(value) ? JS_EXCEPTION : read_value(self);
  JSValue filled = contents;
  if (!JS_IsException(contents) && !JS_IsUndefined(contents)) {
    filled = JS_Call(ctx, self->fill, JS_UNDEFINED, 3, (JSValue[]){kind, value, contents});
    JS_FreeValue(ctx, contents);
  }
  JS_FreeValue(ctx, kind);
  JS_FreeValue(ctx, shell);
  JS_FreeValue(ctx, filled);
  return rt_unless_failed(ctx, value, JS_IsException(filled));
}

static JSValue read_value(reader *self) {
  message_tag tag = *(const uint8_t *)take(self, 1);
  JSValue value;
  uint32_t count;
  switch (tag) {
  case TAG_IMMEDIATE: memcpy(&value, take(self, sizeof value), sizeof value); return value;
  case TAG_LATIN1:
    count = take_count(self);
    return rt_string_from_latin1(self->ctx, take(self, count), count);
  case TAG_UTF16:
    count = take_count(self);
    return rt_string_from_utf16(self->ctx, take(self, 2 * (size_t)count), count);
  case TAG_OBJECT:
  case TAG_ARRAY: return read_object(self, tag == TAG_ARRAY);
  case TAG_PART: count = reserve_number(self); return remember(self, count, read_part(self));
  case TAG_DESCRIBED: return read_described(self);
  default:
    count = take_count(self);
    assert(tag == TAG_REPEAT && count < self->count);
    return JS_DupValue(self->ctx, self->numbered[count]);
  }
}

JSValue message_read(JSContext *ctx, message *source, JSValueConst create, JSValueConst fill) {
  reader self = {
      .ctx = ctx, .create = create, .fill = fill, .source = source, .next = source->bytes};
  JSValue value = read_value(&self);
  for (uint32_t i = 0; i < self.count; i++)
    JS_FreeValue(ctx, self.numbered[i]);
  js_free(ctx, self.numbered);
  return value;
}
