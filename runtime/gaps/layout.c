#include "gaps/layout.h"

static JSValue evaluate(JSContext *ctx, const char *source, int flags) {
  return JS_Eval(ctx, source, strlen(source), "layout", flags);
}

static bool has_class(JSContext *ctx, const char *source, JSClassID id) {
  JSValue value = evaluate(ctx, source, 0);
  bool matches = JS_GetClassID(value) == id;
  JS_FreeValue(ctx, value);
  return matches;
}

static bool classes_match(JSContext *ctx) {
  return has_class(ctx, "new Error()", ENGINE_CLASS_ERROR) &&
         has_class(ctx, "parseInt", ENGINE_CLASS_C_FUNCTION) &&
         has_class(ctx, "Proxy.revocable({}, {}).revoke", ENGINE_CLASS_C_FUNCTION_DATA) &&
         has_class(ctx, "new ArrayBuffer(1)", ENGINE_CLASS_ARRAY_BUFFER) &&
         has_class(ctx, "new DataView(new ArrayBuffer(1))", ENGINE_CLASS_DATA_VIEW) &&
         has_class(ctx, "new Map().keys()", ENGINE_CLASS_MAP_ITERATOR) &&
         has_class(ctx, "new Proxy({}, {})", ENGINE_CLASS_PROXY) &&
         has_class(ctx, "Promise.withResolvers().resolve", ENGINE_CLASS_PROMISE_RESOLVE) &&
         has_class(ctx, "(async function* () {})()", ENGINE_CLASS_ASYNC_GENERATOR);
}

static bool string_matches(JSContext *ctx) {
  JSValue value = JS_NewString(ctx, "abc");
  const engine_string *string = JS_VALUE_GET_PTR(value);
  bool matches = string->length == 3 && !string->wide && memcmp(string->units, "abc", 4) == 0;
  JS_FreeValue(ctx, value);
  return matches;
}

static JSValue do_nothing(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv) {
  return JS_UNDEFINED;
}

static bool object_matches(JSContext *ctx) {
  JSValue value = JS_NewCFunction(ctx, do_nothing, "f", 0);
  JSAtom name = JS_NewAtom(ctx, "name");
  const engine_object *object = JS_VALUE_GET_PTR(value);
  bool matches = object->realm == ctx && object->function == do_nothing &&
                 object->shape->count == 2 && object->shape->properties[1].name == name &&
                 object->shape->properties[1].flags == JS_PROP_CONFIGURABLE;
  JS_FreeAtom(ctx, name);
  JS_FreeValue(ctx, value);
  return matches;
}

static bool view_matches(JSContext *ctx) {
  JSValue value = evaluate(ctx, "new DataView(new ArrayBuffer(9), 2, 3)", 0);
  const engine_view *view = engine_opaque(value);
  bool matches = view->offset == 2 && view->length == 3;
  if (matches) {
    const engine_array_buffer *buffer = engine_opaque(JS_MKPTR(JS_TAG_OBJECT, view->buffer_object));
    matches = buffer->length == 9 && buffer->max_length == -1;
  }
  JS_FreeValue(ctx, value);
  return matches;
}

static bool weak_map_matches(JSContext *ctx) {
  JSValue value = evaluate(ctx, "new WeakMap([[Object, 7]])", 0);
  bool matches = JS_GetClassID(value) == ENGINE_CLASS_WEAK_MAP;
  if (matches) {
    const engine_map *map = engine_opaque(value);
    const engine_map_entry *entry =
        (engine_map_entry *)((char *)map->entries.next - offsetof(engine_map_entry, link));
    matches = JS_IsFunction(ctx, entry->key) && JS_VALUE_GET_INT(entry->value) == 7;
  }
  JS_FreeValue(ctx, value);
  return matches;
}

static bool promise_matches(JSContext *ctx) {
  JSValue value = evaluate(ctx, "Promise.resolve(7)", 0);
  const engine_promise *promise = engine_opaque(value);
  bool matches = !promise->is_handled && JS_VALUE_GET_INT(promise->result) == 7;
  JS_FreeValue(ctx, value);
  return matches;
}

static bool module_matches(JSContext *ctx) {
  JSValue value = evaluate(ctx, "import { a, b } from 'layout'; await 0",
                           JS_EVAL_TYPE_MODULE | JS_EVAL_FLAG_COMPILE_ONLY);
  if (JS_IsException(value))
    return false;
  const engine_module *module = JS_VALUE_GET_PTR(value);
  bool matches = module->request_count == 1 && module->import_count == 2 &&
                 module->has_top_level_await && module->resolved &&
                 module->status == ENGINE_MODULE_UNLINKED && module->requests->module == module;
  JS_FreeValue(ctx, value);
  return matches;
}

static bool runtime_matches(JSContext *ctx) {
  const engine_runtime *engine = (engine_runtime *)JS_GetRuntime(ctx);
  JS_Throw(ctx, JS_NewInt32(ctx, 1234));
  bool matches = JS_VALUE_GET_INT(engine->exception) == 1234 && engine->top_frame == NULL &&
                 engine->classes[ENGINE_CLASS_C_FUNCTION].id == ENGINE_CLASS_C_FUNCTION;
  JS_GetException(ctx);
  return matches;
}

static bool cell_matches(JSContext *ctx) {
  const engine_runtime *engine = (engine_runtime *)JS_GetRuntime(ctx);
  JS_RunGC(JS_GetRuntime(ctx));
  JSValue value = JS_NewObject(ctx);
  const engine_cell *cell = JS_VALUE_GET_PTR(value);
  bool matches = engine->cells.prev == &cell->link && cell->ref_count == 1 && !cell->is_suspect &&
                 engine->suspects.next == &engine->suspects;
  JS_FreeValue(ctx, value);
  return matches;
}

bool engine_layout_matches(JSContext *ctx) {
  return runtime_matches(ctx) && cell_matches(ctx) && object_matches(ctx) && classes_match(ctx) &&
         string_matches(ctx) && view_matches(ctx) && weak_map_matches(ctx) &&
         promise_matches(ctx) && module_matches(ctx);
}
