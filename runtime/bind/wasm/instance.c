/* Joins a module to its parts, whose types lib/wasm/instance.js has checked, and starts it. */
#include <assert.h>

#include "bind/wasm/wasm.h"

/* The constructor's arguments. */
enum {
  MODULE,
  IMPORTS,
  TABLES,
  MEMORIES,
  GLOBALS,
  TAGS,
  PART_COUNT
};

int wasm_init_table(JSContext *ctx, wasm_instance *self, uint32_t table, uint32_t segment,
                    uint32_t to, uint32_t from, uint32_t count) {
  const wabt_segment *source = &self->code->elements[segment];
  wasm_table *target = self->tables[table];
  if (!wasm_fits(to, count, target->length))
    return wasm_trap(ctx, WASM_OUTSIDE_TABLE);
  if (!wasm_fits(from, count, self->dropped_elements[segment] ? 0 : source->length))
    return wasm_trap(ctx, "element segment out of bounds");
  const uint32_t *numbers = source->items;
  for (uint32_t i = 0; i < count; i++) {
    uint32_t number = numbers[from + i];
    wasm_set_ref(ctx, &target->elements[to + i],
                 number == WABT_NONE ? (wasm_ref){0} : wasm_function_ref(self->functions[number]));
  }
  return 0;
}

int wasm_init_memory(JSContext *ctx, wasm_instance *self, uint32_t memory, uint32_t segment,
                     uint32_t to, uint32_t from, uint32_t count) {
  const wabt_segment *source = &self->code->data[segment];
  const wabt_memory *target = &self->memories[memory]->bytes;
  if (!wasm_fits(to, count, target->length) ||
      !wasm_fits(from, count, self->dropped_data[segment] ? 0 : source->length))
    return wasm_trap(ctx, WASM_OUTSIDE_MEMORY);
  if (count > 0)
    memcpy(target->data + to, (const uint8_t *)source->items + from, count);
  return 0;
}

static int evaluate(JSContext *ctx, wasm_machine *machine, const wasm_function *expression,
                    wasm_value *result) {
  if (wasm_call(ctx, machine, expression) < 0)
    return -1;
  *result = *--machine->top;
  return 0;
}

static int apply_segments(JSContext *ctx, wasm_machine *machine, wasm_instance *self,
                          bool is_data) {
  const wabt_module *code = self->code;
  for (uint32_t i = 0; i < (is_data ? code->data_count : code->element_count); i++) {
    const wabt_segment *segment = is_data ? &code->data[i] : &code->elements[i];
    wasm_value offset;
    if (segment->target == WABT_NONE)
      continue;
    if (evaluate(ctx, machine, self->functions[segment->offset], &offset) < 0 ||
        (is_data ? wasm_init_memory : wasm_init_table)(ctx, self, segment->target, i, offset.i32, 0,
                                                       segment->length) < 0)
      return -1;
    (is_data ? self->dropped_data : self->dropped_elements)[i] = true;
  }
  return 0;
}

static int initialize(JSContext *ctx, wasm_machine *machine, wasm_instance *self) {
  const wabt_module *code = self->code;
  wasm_global **defined = self->globals + self->global_count - code->global_count;
  for (uint32_t i = 0; i < code->global_count; i++) {
    wasm_value value;
    if (evaluate(ctx, machine, self->functions[code->globals[i]], &value) < 0)
      return -1;
    wasm_set_global(ctx, defined[i], value);
  }
  if (apply_segments(ctx, machine, self, false) < 0 || apply_segments(ctx, machine, self, true) < 0)
    return -1;
  return code->start == WABT_NONE ? 0 : wasm_call(ctx, machine, self->functions[code->start]);
}

/* The structures of an array's objects. */
static void *unwrap_all(JSContext *ctx, JSValueConst array, const rt_class *type, uint32_t *count) {
  if (rt_array_length(ctx, array, count) < 0)
    return NULL;
  void **all = js_mallocz(ctx, (*count + 1) * sizeof *all);
  for (uint32_t i = 0; all != NULL && i < *count; i++) {
    JSValue item = JS_GetPropertyUint32(ctx, array, i);
    all[i] = rt_try_unwrap(item, type);
    assert(all[i] != NULL);
    JS_FreeValue(ctx, item);
  }
  return all;
}

static int link_functions(JSContext *ctx, wasm_instance *self, JSValueConst imports) {
  const wabt_module *code = self->code;
  self->own = js_mallocz(ctx, (code->function_count + 1) * sizeof *self->own);
  self->functions = js_mallocz(ctx, (code->function_count + 1) * sizeof(void *));
  if (self->own == NULL || self->functions == NULL)
    return -1;
  self->function_count = code->function_count;
  for (uint32_t i = 0; i < code->function_count; i++) {
    wasm_function *function = self->functions[i] = &self->own[i];
    function->instance = self;
    function->code = &code->functions[i];
    function->signature = self->module->signatures[i];
    if (function->code->start != WABT_NONE)
      continue;
    self->import_count++;
    function->imported = JS_GetPropertyUint32(ctx, imports, i);
    if (wasm_function_of(function->imported) != NULL)
      self->functions[i] = wasm_function_of(function->imported);
    assert(self->functions[i]->signature == function->signature);
  }
  return 0;
}

static int link_parts(JSContext *ctx, wasm_instance *self, JSValueConst *parts) {
  self->module = rt_unwrap(ctx, parts[MODULE], &wasm_module_class);
  if (self->module == NULL)
    return -1;
  const wabt_module *code = self->code = self->module->code;
  assert(code->error == NULL);
  self->parts = JS_NewArray(ctx);
  for (int i = 0; i < PART_COUNT; i++) {
    if (rt_set_index(ctx, self->parts, i, JS_DupValue(ctx, parts[i])) < 0)
      return -1;
  }
  uint32_t table_count;
  self->tags = parts[TAGS];
  self->tables = unwrap_all(ctx, parts[TABLES], &wasm_table_class, &table_count);
  self->memories = unwrap_all(ctx, parts[MEMORIES], &wasm_memory_class, &self->memory_count);
  self->globals = unwrap_all(ctx, parts[GLOBALS], &wasm_global_class, &self->global_count);
  self->dropped_elements = js_mallocz(ctx, code->element_count + code->data_count + 1);
  if (!self->tables || !self->memories || !self->globals || !self->dropped_elements)
    return -1;
  self->dropped_data = self->dropped_elements + code->element_count;
  return link_functions(ctx, self, parts[IMPORTS]);
}

static JSValue construct(JSContext *ctx, JSValueConst new_target, int argc, JSValueConst *argv) {
  wasm_instance *self;
  JSValue object = rt_object_new(ctx, &wasm_instance_class, new_target, &self);
  if (JS_IsException(object) || link_parts(ctx, self, argv) < 0)
    return rt_unless_failed(ctx, object, true);
  self->object = object;
  wasm_machine *machine = wasm_enter();
  wasm_value *base = machine->top;
  int status = initialize(ctx, machine, self);
  wasm_leave(ctx, machine, base);
  return rt_unless_failed(ctx, object, status < 0);
}

static JSValue get_function(JSContext *ctx, JSValueConst object, int argc, JSValueConst *argv) {
  wasm_instance *self = rt_unwrap(ctx, object, &wasm_instance_class);
  size_t index;
  if (self == NULL || rt_to_size(ctx, argv[0], self->function_count - 1, &index) < 0)
    return JS_EXCEPTION;
  return wasm_export_function(ctx, self->functions[index]);
}

static void mark_parts(JSRuntime *engine, void *data, JS_MarkFunc *mark) {
  wasm_instance *self = data;
  JS_MarkValue(engine, self->parts, mark);
  for (uint32_t i = 0; i < self->function_count; i++) {
    JS_MarkValue(engine, self->own[i].imported, mark);
    JS_MarkValue(engine, self->own[i].exported, mark);
  }
}

static void finalize(JSRuntime *engine, void *data) {
  wasm_instance *self = data;
  for (uint32_t i = 0; i < self->function_count; i++) {
    JS_FreeValueRT(engine, self->own[i].imported);
    JS_FreeValueRT(engine, self->own[i].exported);
  }
  JS_FreeValueRT(engine, self->parts);
  void *arrays[] = {self->own,      self->functions, self->tables,
                    self->memories, self->globals,   self->dropped_elements};
  for (int i = 0; i < RT_COUNT(arrays); i++)
    js_free_rt(engine, arrays[i]);
}

static const JSCFunctionListEntry methods[] = {JS_CFUNC_DEF("getFunction", 1, get_function)};

rt_class wasm_instance_class = {
    .name = "Instance",
    .size = sizeof(wasm_instance),
    .construct = construct,
    .construct_length = PART_COUNT,
    .methods = methods,
    .method_count = RT_COUNT(methods),
    .mark = mark_parts,
    .finalize = finalize,
};
