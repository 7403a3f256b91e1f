/* Throwing and catching. An exception is a JavaScript value, and its payload a list of globals. */
#include <assert.h>

#include "bind/wasm/wasm.h"

#define EXCEPTIONS "runtime/lib/wasm/exception"

typedef struct {
  JSContext *ctx;
  const wasm_instance *instance;
  JSValue exception, payload;
  wabt_handler handler;
} search;

void wasm_drop_caught(JSContext *ctx, wasm_machine *machine, size_t length) {
  assert(length <= machine->caught.length);
  while (machine->caught.length > length)
    JS_FreeValue(ctx, machine->caught.items[--machine->caught.length]);
}

int wasm_throw(JSContext *ctx, wasm_machine *machine, uint32_t tag) {
  const wasm_instance *instance = machine->frame->function->instance;
  const char *types = instance->code->tags[tag];
  const wasm_value *values = machine->top - strlen(types);
  JSValue args[] = {JS_GetPropertyUint32(ctx, instance->tags, tag), JS_NewArray(ctx)};
  bool failed = false;
  for (uint32_t i = 0; types[i] != '\0' && !failed; i++)
    failed = rt_set_index(ctx, args[1], i, wasm_new_global(ctx, types[i], values[i])) < 0;
  JSValue exception = failed ? JS_EXCEPTION : rt_invoke(ctx, EXCEPTIONS, "pack", 2, args);
  JS_FreeValue(ctx, args[0]);
  JS_FreeValue(ctx, args[1]);
  if (!JS_IsException(exception))
    JS_Throw(ctx, exception);
  return -1;
}

/* Also ends the search if asking fails. */
static bool catches(const wabt_handler *handler, void *data) {
  search *self = data;
  JSValue args[] = {self->exception, JS_UNDEFINED};
  if (handler->tag != WABT_NONE)
    args[1] = JS_GetPropertyUint32(self->ctx, self->instance->tags, handler->tag);
  self->payload = rt_invoke(self->ctx, EXCEPTIONS, "unpack", 2, args);
  self->handler = *handler;
  JS_FreeValue(self->ctx, args[1]);
  return !JS_IsUndefined(self->payload);
}

static void enter_handler(JSContext *ctx, wasm_machine *machine, const search *found) {
  wasm_frame *frame = machine->frame;
  const wabt_function *code = frame->function->code;
  const wabt_module *module = found->instance->code;
  frame->next = module->code + found->handler.start;
  machine->top = frame->base + code->params + code->locals + found->handler.values;
  wasm_drop_caught(ctx, machine, frame->caught + found->handler.caught);
  wasm_append(&machine->caught, found->exception);
  const char *types = found->handler.tag == WABT_NONE ? "" : module->tags[found->handler.tag];
  for (uint32_t i = 0; types[i] != '\0'; i++) {
    JSValue item = JS_GetPropertyUint32(ctx, found->payload, i);
    const wasm_global *global = rt_try_unwrap(item, &wasm_global_class);
    assert(global != NULL && global->type == types[i]);
    *machine->top++ = global->value;
    if (wasm_is_ref(types[i]))
      wasm_release_later(ctx, item);
    else
      JS_FreeValue(ctx, item);
  }
  JS_FreeValue(ctx, found->payload);
}

static bool find_handler(search *self, const wasm_frame *frame) {
  const wasm_instance *instance = self->instance = frame->function->instance;
  uint32_t function = frame->function - instance->own - instance->import_count;
  return !JS_IsUncatchableError(self->exception) &&
         wabt_find_handler(instance->code, function, frame->next - instance->code->code, catches,
                           self);
}

int wasm_unwind(JSContext *ctx, wasm_machine *machine, wasm_frame *floor) {
  search self = {.ctx = ctx, .exception = JS_GetException(ctx)};
  for (; machine->frame != floor; machine->frame--) {
    if (find_handler(&self, machine->frame)) {
      if (!JS_IsException(self.payload)) {
        enter_handler(ctx, machine, &self);
        return 0;
      }
      JS_FreeValue(ctx, self.exception);
      self.exception = JS_GetException(ctx);
    }
    wasm_drop_caught(ctx, machine, machine->frame->caught);
  }
  JS_Throw(ctx, self.exception);
  return -1;
}
