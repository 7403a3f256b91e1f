/* Turns a value into a message. Only the commonest kinds are known here; JavaScript describes the
 * others in terms of those. */
#include <stdlib.h>

#include "bind/message/message.h"
#include "core/shared.h"

enum {
  /* These frames must fit in the stack's reserve, since the engine does not see them. */
  MAX_DEPTH = 3000,
};

typedef struct {
  JSValue object; /* owned, so that no other takes its address */
  uint32_t number;
} visit;

typedef struct {
  JSContext *ctx;
  JSValueConst describe;
  bool asks_always;
  JSValue plain_prototype;
  JSClassID plain_class;
  message *out;
  size_t capacity;
  uint32_t part_capacity;
  visit *visits; /* a hash table, at most half full */
  uint32_t visit_capacity, count;
  int depth;
} writer;

static int out_of_memory(writer *self) {
  JS_ThrowOutOfMemory(self->ctx);
  return -1;
}

static int append(writer *self, const void *data, size_t length) {
  message *out = self->out;
  if (length > self->capacity - out->length) {
    size_t capacity = 2 * self->capacity + length + 128;
    uint8_t *larger = realloc(out->bytes, capacity);
    if (larger == NULL)
      return out_of_memory(self);
    out->bytes = larger;
    self->capacity = capacity;
  }
  if (length > 0)
    memcpy(out->bytes + out->length, data, length);
  out->length += length;
  return 0;
}

static int put_tag(writer *self, message_tag tag) {
  return append(self, &(uint8_t){tag}, 1);
}

static int put_counted(writer *self, message_tag tag, uint32_t count) {
  return put_tag(self, tag) < 0 ? -1 : append(self, &count, sizeof count);
}

static visit *slot_of(visit *visits, uint32_t capacity, JSValueConst object) {
  void *address = JS_VALUE_GET_PTR(object);
  uint32_t index = (uint64_t)(uintptr_t)address * UINT64_C(0x9e3779b97f4a7c15) >> 32;
  for (;; index++) {
    visit *slot = &visits[index & (capacity - 1)];
    if (!JS_IsObject(slot->object) || JS_VALUE_GET_PTR(slot->object) == address)
      return slot;
  }
}

static int make_room_for_visit(writer *self) {
  if (2 * self->count < self->visit_capacity)
    return 0;
  uint32_t capacity = 16;
  while (capacity < 4 * self->count)
    capacity *= 2;
  visit *visits = calloc(capacity, sizeof *visits);
  if (visits == NULL)
    return out_of_memory(self);
  for (uint32_t i = 0; i < self->visit_capacity; i++) {
    if (JS_IsObject(self->visits[i].object))
      *slot_of(visits, capacity, self->visits[i].object) = self->visits[i];
  }
  free(self->visits);
  self->visits = visits;
  self->visit_capacity = capacity;
  return 0;
}

static int write_value(writer *self, JSValueConst value);

/* TAKES `value`. */
static int write_taken(writer *self, JSValue value) {
  int status = JS_IsException(value) ? -1 : write_value(self, value);
  JS_FreeValue(self->ctx, value);
  return status;
}

static int write_string(writer *self, JSValueConst value) {
  engine_units units;
  JSValue owner = rt_to_code_units(self->ctx, value, &units);
  bool failed = JS_IsException(owner) ||
                put_counted(self, units.wide ? TAG_UTF16 : TAG_LATIN1, units.count) < 0 ||
                append(self, units.data, units.count << units.wide) < 0;
  JS_FreeValue(self->ctx, owner);
  return failed ? -1 : 0;
}

/* A getter may have deleted the property meanwhile. */
static int write_property(writer *self, JSValueConst object, JSAtom key, bool is_element) {
  JSValue value = JS_GetProperty(self->ctx, object, key);
  if (JS_IsException(value))
    return -1;
  if (JS_IsUndefined(value) && JS_GetOwnProperty(self->ctx, NULL, object, key) == 0)
    return is_element ? put_tag(self, TAG_HOLE) : 0;
  if (!is_element && write_taken(self, JS_AtomToString(self->ctx, key)) < 0) {
    JS_FreeValue(self->ctx, value);
    return -1;
  }
  return write_taken(self, value);
}

static int write_properties(writer *self, JSValueConst object) {
  JSContext *ctx = self->ctx;
  JSPropertyEnum *keys;
  uint32_t count, length, elements = 0;
  if (JS_GetOwnPropertyNames(ctx, &keys, &count, object, JS_GPN_STRING_MASK | JS_GPN_ENUM_ONLY) < 0)
    return -1;
  bool failed;
  if (JS_IsArray(object)) {
    /* The atoms of small indexes need no freeing. */
    while (elements < count && keys[elements].atom == JS_NewAtomUInt32(ctx, elements))
      elements++;
    failed = rt_array_length(ctx, object, &length) < 0 ||
             put_counted(self, TAG_ARRAY, length) < 0 ||
             append(self, &elements, sizeof elements) < 0;
  } else {
    failed = put_tag(self, TAG_OBJECT) < 0;
  }
  for (uint32_t i = 0; i < count && !failed; i++)
    failed = write_property(self, object, keys[i].atom, i < elements) < 0;
  JS_FreePropertyEnum(ctx, keys, count);
  return failed ? -1 : put_tag(self, TAG_END);
}

/* The caller fills it in. */
static message_part *add_part(writer *self) {
  message *out = self->out;
  if (out->part_count == self->part_capacity) {
    uint32_t capacity = 2 * self->part_capacity + 1;
    message_part *larger = realloc(out->parts, capacity * sizeof *larger);
    if (larger == NULL) {
      out_of_memory(self);
      return NULL;
    }
    out->parts = larger;
    self->part_capacity = capacity;
  }
  return put_counted(self, TAG_PART, out->part_count) < 0 ? NULL : &out->parts[out->part_count++];
}

static int write_buffer(writer *self, JSValueConst buffer) {
  size_t length;
  uint8_t *data = JS_GetArrayBuffer(self->ctx, &length, buffer);
  message_part *part = data == NULL ? NULL : add_part(self);
  if (part == NULL)
    return -1;
  if (!JS_IsArrayBuffer(buffer)) {
    rt_shared_hold(data);
    *part = (message_part){PART_SHARED, data, length};
    return 0;
  }
  *part = (message_part){PART_BYTES, malloc(length > 0 ? length : 1), length};
  if (part->data == NULL)
    return out_of_memory(self);
  memcpy(part->data, data, length);
  return 0;
}

/* Until nothing more can fail, the part only points to the port, which `visits` holds. */
static int write_port(writer *self, rt_handle *port) {
  message_part *part = add_part(self);
  if (part == NULL)
    return -1;
  *part = (message_part){PART_PORT, port, 0};
  return 0;
}

static int write_described(writer *self, JSValueConst value) {
  JSContext *ctx = self->ctx;
  JSValue parts = JS_Call(ctx, self->describe, JS_UNDEFINED, 1, &value);
  if (JS_IsException(parts))
    return -1;
  engine_bytes bytes;
  if (JS_IsUndefined(parts)) {
    bool is_buffer = engine_get_bytes(value, &bytes);
    return is_buffer ? write_buffer(self, value) : write_properties(self, value);
  }
  int status = put_tag(self, TAG_DESCRIBED);
  for (uint32_t i = 0; i < 3 && status == 0; i++)
    status = write_taken(self, JS_GetPropertyUint32(ctx, parts, i));
  JS_FreeValue(ctx, parts);
  return status;
}

static bool is_plain(writer *self, JSValueConst object) {
  if (self->asks_always)
    return false;
  if (JS_GetClassID(object) != self->plain_class)
    return JS_IsArray(object);
  JSValue prototype = JS_GetPrototype(self->ctx, object);
  bool result = JS_IsStrictEqual(self->ctx, prototype, self->plain_prototype);
  JS_FreeValue(self->ctx, prototype);
  return result;
}

static int write_object(writer *self, JSValueConst object) {
  if (make_room_for_visit(self) < 0)
    return -1;
  visit *slot = slot_of(self->visits, self->visit_capacity, object);
  if (JS_IsObject(slot->object))
    return put_counted(self, TAG_REPEAT, slot->number);
  *slot = (visit){JS_DupValue(self->ctx, object), self->count++};
  if (is_plain(self, object))
    return write_properties(self, object);
  rt_handle *port = rt_try_unwrap(object, &port_class);
  return port != NULL ? write_port(self, port) : write_described(self, object);
}

static int write_value(writer *self, JSValueConst value) {
  if (!JS_VALUE_HAS_REF_COUNT(value))
    return put_tag(self, TAG_IMMEDIATE) < 0 ? -1 : append(self, &value, sizeof value);
  if (JS_IsString(value))
    return write_string(self, value);
  if (!JS_IsObject(value)) {
    self->count++;
    return write_described(self, value);
  }
  if (self->depth == MAX_DEPTH) {
    JS_ThrowRangeError(self->ctx, "Maximum call stack size exceeded");
    return -1;
  }
  self->depth++;
  int status = write_object(self, value);
  self->depth--;
  return status;
}

static void take_ports(message *out, bool failed) {
  for (uint32_t i = 0; i < out->part_count; i++) {
    message_part *part = &out->parts[i];
    if (part->kind == PART_PORT)
      part->data = failed || !rt_handle_is_open(part->data) ? NULL : port_detach(part->data);
  }
}

message *message_write(JSContext *ctx, JSValueConst value, JSValueConst describe,
                       bool asks_always) {
  JSValue sample = JS_NewObject(ctx);
  if (JS_IsException(sample))
    return NULL;
  writer self = {.ctx = ctx,
                 .describe = describe,
                 .asks_always = asks_always,
                 .plain_prototype = JS_GetPrototype(ctx, sample),
                 .plain_class = JS_GetClassID(sample),
                 .out = calloc(1, sizeof(message))};
  JS_FreeValue(ctx, sample);
  bool failed = (self.out == NULL ? out_of_memory(&self) : write_value(&self, value)) < 0;
  if (self.out != NULL) {
    self.out->holders = 1;
    take_ports(self.out, failed);
  }
  for (uint32_t i = 0; i < self.visit_capacity; i++)
    JS_FreeValue(ctx, self.visits[i].object);
  free(self.visits);
  JS_FreeValue(ctx, self.plain_prototype);
  if (failed)
    message_release(self.out);
  return failed ? NULL : self.out;
}
