/* The Message class. */
#include "bind/message/message.h"

#include <stdlib.h>

#include "bind/message/channel.h"
#include "core/shared.h"

void message_release(message *self) {
  if (self == NULL || --self->holders > 0)
    return;
  for (uint32_t i = 0; i < self->part_count; i++) {
    void *data = self->parts[i].data;
    if (data == NULL)
      continue;
    switch (self->parts[i].kind) {
    case PART_BYTES: free(data); break;
    case PART_SHARED: rt_shared_release(data); break;
    case PART_PORT: channel_close(data); break;
    }
  }
  free(self->parts);
  free(self->bytes);
  free(self);
}

JSValue message_wrap(JSContext *ctx, message *self) {
  message **slot;
  JSValue object = rt_object_new(ctx, &message_class, JS_UNDEFINED, (void *)&slot);
  if (JS_IsException(object))
    message_release(self);
  else
    *slot = self;
  return object;
}

message *message_unwrap(JSContext *ctx, JSValueConst value) {
  message **slot = (message **)rt_unwrap(ctx, value, &message_class);
  return slot == NULL ? NULL : *slot;
}

static JSValue construct(JSContext *ctx, JSValueConst new_target, int argc, JSValueConst *argv) {
  message *self = message_write(ctx, argv[0], argv[1], JS_ToBool(ctx, argv[2]));
  return self == NULL ? JS_EXCEPTION : message_wrap(ctx, self);
}

static JSValue read_method(JSContext *ctx, JSValueConst object, int argc, JSValueConst *argv) {
  message *self = message_unwrap(ctx, object);
  return self == NULL ? JS_EXCEPTION : message_read(ctx, self, argv[0], argv[1]);
}

static void finalize(JSRuntime *engine, void *slot) {
  message_release(*(message **)slot);
}

static const JSCFunctionListEntry methods[] = {JS_CFUNC_DEF("read", 2, read_method)};

rt_class message_class = {
    .name = "Message",
    .size = sizeof(message *),
    .construct = construct,
    .construct_length = 3,
    .methods = methods,
    .method_count = RT_COUNT(methods),
    .finalize = finalize,
};
