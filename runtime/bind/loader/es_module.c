/* A module is compiled first, and the loader gives it its dependencies when it has them all. */
#include "bind/loader/es_module.h"

#include "bind/cache/cache.h"

typedef struct {
  JSModuleDef *module; /* owned by the realm */
} es_module;

static JSValue construct(JSContext *ctx, JSValueConst target, int argc, JSValueConst *argv) {
  size_t length;
  const char *source = JS_ToCStringLen(ctx, &length, argv[0]);
  const char *url = source == NULL ? NULL : rt_to_cstring(ctx, argv[1]);
  JSModuleDef *module = url == NULL ? NULL : rt_cache_compile_module(ctx, source, length, url);
  if (url == NULL)
    JS_FreeCString(ctx, source);
  JS_FreeCString(ctx, url);
  if (module == NULL)
    return JS_EXCEPTION;
  es_module *self;
  JSValue object = rt_object_new(ctx, &rt_es_module_class, target, &self);
  if (!JS_IsException(object))
    self->module = module;
  return object;
}

static JSModuleDef *module_of(JSContext *ctx, JSValueConst object) {
  es_module *self = rt_unwrap(ctx, object, &rt_es_module_class);
  return self == NULL ? NULL : self->module;
}

static JSValue list_requests(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv) {
  JSModuleDef *module = module_of(ctx, self);
  if (module == NULL)
    return JS_EXCEPTION;
  JSValue list = JS_NewArray(ctx);
  bool failed = false;
  for (int i = 0; i < engine_module_request_count(module) && !failed; i++)
    failed = rt_set_index(ctx, list, i, engine_module_request(ctx, module, i));
  return rt_unless_failed(ctx, list, failed);
}

static JSValue link_requests(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv) {
  JSModuleDef *module = module_of(ctx, self);
  if (module == NULL)
    return JS_EXCEPTION;
  for (int i = 0; i < engine_module_request_count(module); i++) {
    JSValue element = JS_GetPropertyUint32(ctx, argv[0], i);
    JSModuleDef *dependency = module_of(ctx, element);
    JS_FreeValue(ctx, element);
    if (dependency == NULL)
      return JS_EXCEPTION;
    engine_module_answer(module, i, dependency);
  }
  return JS_UNDEFINED;
}

static JSValue evaluate(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv) {
  JSModuleDef *module = module_of(ctx, self);
  if (module == NULL)
    return JS_EXCEPTION;
  return engine_module_evaluate(ctx, module);
}

static JSValue get_namespace(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv) {
  JSModuleDef *module = module_of(ctx, self);
  return module == NULL ? JS_EXCEPTION : JS_GetModuleNamespace(ctx, module);
}

typedef enum {
  META,
  STATUS,
  HAS_TOP_LEVEL_AWAIT
} field;

static JSValue get_field(JSContext *ctx, JSValueConst self, int which) {
  static const char *const statuses[] = {"unlinked", "linked", "evaluating", "awaiting",
                                         "evaluated"};
  JSModuleDef *module = module_of(ctx, self);
  if (module == NULL)
    return JS_EXCEPTION;
  if (which == META)
    return JS_GetImportMeta(ctx, module);
  if (which == STATUS)
    return JS_NewAtomString(ctx, statuses[engine_module_get_status(module)]);
  return JS_NewBool(ctx, engine_module_has_top_level_await(module));
}

static const JSCFunctionListEntry methods[] = {
    JS_CFUNC_DEF("requests", 0, list_requests),
    JS_CFUNC_DEF("link", 1, link_requests),
    JS_CFUNC_DEF("evaluate", 0, evaluate),
    JS_CFUNC_DEF("namespace", 0, get_namespace),
    JS_CGETSET_MAGIC_DEF("meta", get_field, NULL, META),
    JS_CGETSET_MAGIC_DEF("status", get_field, NULL, STATUS),
    JS_CGETSET_MAGIC_DEF("hasTopLevelAwait", get_field, NULL, HAS_TOP_LEVEL_AWAIT),
};

rt_class rt_es_module_class = {
    .name = "EsModule",
    .size = sizeof(es_module),
    .construct = construct,
    .construct_length = 2,
    .methods = methods,
    .method_count = RT_COUNT(methods),
};
