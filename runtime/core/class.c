#include <assert.h>
#include <pthread.h>

#include "core/runtime.h"

enum {
  FIRST_CLASS_ID = 96, /* above the engine's own */
  MAX_CLASS_ID = 255,
};

static _Thread_local rt_class *classes[MAX_CLASS_ID + 1];
static _Thread_local JSValue constructors[MAX_CLASS_ID + 1];

static void finalize(JSRuntime *engine, JSValue object) {
  JSClassID id;
  void *self = JS_GetAnyOpaque(object, &id);
  if (self == NULL)
    return;
  for (const rt_class *type = classes[id]; type != NULL; type = type->parent) {
    if (type->finalize != NULL)
      type->finalize(engine, self);
  }
  js_free_rt(engine, self);
}

static void mark_fields(JSRuntime *engine, JSValueConst object, JS_MarkFunc *mark) {
  JSClassID id;
  void *self = JS_GetAnyOpaque(object, &id);
  if (self == NULL)
    return;
  for (const rt_class *type = classes[id]; type != NULL; type = type->parent) {
    if (type->mark != NULL)
      type->mark(engine, self, mark);
  }
}

static JSValue refuse(JSContext *ctx, JSValueConst target, int argc, JSValueConst *argv) {
  return rt_throw(ctx, RT_TYPE_ERROR, "ERR_ILLEGAL_CONSTRUCTOR", "Illegal constructor");
}

JSClassID rt_class_id(_Atomic JSClassID *id) {
  static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
  static JSClassID next = FIRST_CLASS_ID;
  pthread_mutex_lock(&lock);
  if (*id == JS_INVALID_CLASS_ID)
    *id = next++;
  pthread_mutex_unlock(&lock);
  assert(*id <= MAX_CLASS_ID);
  return *id;
}

bool rt_class_is_registered(const rt_class *type) {
  JSClassID id = type->id; /* GCC 12 does not load a subscript atomically */
  return classes[id] != NULL;
}

static int register_class(JSContext *ctx, rt_class *type) {
  if (rt_class_is_registered(type))
    return 0;
  if (type->parent != NULL && register_class(ctx, type->parent) < 0)
    return -1;
  JSClassID id = rt_class_id(&type->id);
  assert(!JS_IsRegisteredClass(JS_GetRuntime(ctx), id));
  JSClassDef definition = {.class_name = type->name, .finalizer = finalize, .gc_mark = mark_fields};
  if (JS_NewClass(JS_GetRuntime(ctx), id, &definition) < 0)
    return -1;
  classes[id] = type;

  JSValue prototype = JS_NewObject(ctx);
  JSCFunction *construct = type->construct != NULL ? type->construct : refuse;
  constructors[id] =
      JS_NewCFunction2(ctx, construct, type->name, type->construct_length, JS_CFUNC_constructor, 0);
  JS_SetClassProto(ctx, id, prototype);
  JS_SetConstructor(ctx, constructors[id], prototype);
  if (type->parent != NULL) {
    JSValue inherited = JS_GetClassProto(ctx, type->parent->id);
    JS_SetPrototype(ctx, prototype, inherited);
    JS_SetPrototype(ctx, constructors[id], constructors[type->parent->id]);
    JS_FreeValue(ctx, inherited);
  }
  return JS_SetPropertyFunctionList(ctx, prototype, type->methods, type->method_count);
}

int rt_class_export(JSContext *ctx, JSValueConst exports, rt_class *type) {
  if (register_class(ctx, type) < 0)
    return -1;
  return rt_set(ctx, exports, type->name, JS_DupValue(ctx, constructors[type->id]));
}

JSValue rt_object_new(JSContext *ctx, rt_class *type, JSValueConst new_target, void *self) {
  if (register_class(ctx, type) < 0)
    return JS_EXCEPTION;
  JSValue object;
  if (JS_IsUndefined(new_target)) {
    object = JS_NewObjectClass(ctx, (int)type->id);
  } else {
    static _Thread_local JSAtom prototype_name;
    if (prototype_name == JS_ATOM_NULL)
      prototype_name = rt_atom(ctx, "prototype");
    JSValue prototype = JS_GetProperty(ctx, new_target, prototype_name);
    if (JS_IsException(prototype))
      return prototype;
    object = JS_NewObjectProtoClass(ctx, prototype, type->id);
    JS_FreeValue(ctx, prototype);
  }
  if (JS_IsException(object))
    return object;
  void *structure = js_mallocz(ctx, type->size);
  JS_SetOpaque(object, structure);
  memcpy(self, &structure, sizeof structure);
  return rt_unless_failed(ctx, object, structure == NULL);
}

void *rt_try_unwrap(JSValueConst value, const rt_class *type) {
  JSClassID id;
  void *self = JS_GetAnyOpaque(value, &id);
  if (id > MAX_CLASS_ID)
    return NULL;
  for (const rt_class *actual = classes[id]; actual != NULL; actual = actual->parent) {
    if (actual == type)
      return self;
  }
  return NULL;
}

void *rt_unwrap(JSContext *ctx, JSValueConst value, const rt_class *type) {
  void *self = rt_try_unwrap(value, type);
  if (self == NULL) {
    rt_throw(ctx, RT_TYPE_ERROR, "ERR_INVALID_THIS", "Value must be of type %s", type->name);
  }
  return self;
}

static _Thread_local const void *sought;

static void strike_off(JSRuntime *engine, JSGCObjectHeader *field) {
  if (field == sought)
    sought = NULL;
}

bool rt_object_holds(JSContext *ctx, JSValueConst object, JSValueConst value) {
  assert(JS_IsObject(value));
  sought = JS_VALUE_GET_PTR(value);
  mark_fields(JS_GetRuntime(ctx), object, strike_off);
  return sought == NULL;
}
