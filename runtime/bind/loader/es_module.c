/* The engine wants to fetch a module's imports while compiling it, and frees modules that others
 * still point to when one fails. So every import first gets one empty module, and the loader puts
 * the real ones in its place when it has them all. */
#include "bind/loader/es_module.h"

#include "core/runtime.h"
#include "gaps/layout.h"

static const char placeholder_name[] = "node:placeholder";

typedef struct {
  engine_module *module; /* owned by the realm */
} es_module;

static char *name_placeholder(JSContext *ctx, const char *base, const char *name, void *opaque) {
  return js_strdup(ctx, placeholder_name);
}

static JSValue compile(JSContext *ctx, const char *source, size_t length, const char *name) {
  return JS_Eval(ctx, source, length, name, JS_EVAL_TYPE_MODULE | JS_EVAL_FLAG_COMPILE_ONLY);
}

static JSValue construct(JSContext *ctx, JSValueConst target, int argc, JSValueConst *argv) {
  static JSValue placeholder;
  if (JS_VALUE_GET_TAG(placeholder) != JS_TAG_MODULE) {
    JS_SetModuleLoaderFunc(JS_GetRuntime(ctx), name_placeholder, NULL, NULL);
    placeholder = compile(ctx, "", 0, placeholder_name);
  }
  size_t length;
  const char *source = JS_ToCStringLen(ctx, &length, argv[0]);
  const char *url = source == NULL ? NULL : rt_to_cstring(ctx, argv[1]);
  JSValue compiled = url == NULL ? JS_EXCEPTION : compile(ctx, source, length, url);
  JS_FreeCString(ctx, source);
  JS_FreeCString(ctx, url);
  if (JS_IsException(compiled))
    return compiled;
  es_module *self;
  JSValue object = rt_object_new(ctx, &rt_es_module_class, target, &self);
  if (!JS_IsException(object))
    self->module = JS_VALUE_GET_PTR(compiled);
  JS_FreeValue(ctx, compiled);
  return object;
}

static engine_module *module_of(JSContext *ctx, JSValueConst object) {
  es_module *self = rt_unwrap(ctx, object, &rt_es_module_class);
  return self == NULL ? NULL : self->module;
}

/* The engine makes a request for each statement, so one with imports re-exports nothing. */
static JSValue imported_names(JSContext *ctx, const engine_module *module, int request) {
  JSValue names = JS_UNDEFINED;
  uint32_t count = 0;
  for (int i = 0; i < module->import_count; i++) {
    const engine_module_import *entry = &module->imports[i];
    if (entry->request != request)
      continue;
    if (entry->is_namespace) {
      JS_FreeValue(ctx, names);
      return JS_UNDEFINED;
    }
    if (count == 0)
      names = JS_NewArray(ctx);
    if (rt_set_index(ctx, names, count++, JS_AtomToString(ctx, entry->name)) < 0) {
      return rt_unless_failed(ctx, names, true);
    }
  }
  return names;
}

static JSValue list_requests(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv) {
  engine_module *module = module_of(ctx, self);
  if (module == NULL)
    return JS_EXCEPTION;
  JSValue list = JS_NewArray(ctx);
  bool failed = false;
  for (int i = 0; i < module->request_count && !failed; i++) {
    const engine_module_request *request = &module->requests[i];
    JSValue entry = JS_NewObject(ctx);
    failed = rt_set_index(ctx, list, i, entry) ||
             rt_set(ctx, entry, "specifier", JS_AtomToString(ctx, request->specifier)) ||
             rt_set(ctx, entry, "attributes", JS_DupValue(ctx, request->attributes)) ||
             rt_set(ctx, entry, "names", imported_names(ctx, module, i));
  }
  return rt_unless_failed(ctx, list, failed);
}

static JSValue link_requests(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv) {
  engine_module *module = module_of(ctx, self);
  if (module == NULL)
    return JS_EXCEPTION;
  for (int i = 0; i < module->request_count; i++) {
    JSValue element = JS_GetPropertyUint32(ctx, argv[0], i);
    engine_module *dependency = module_of(ctx, element);
    JS_FreeValue(ctx, element);
    if (dependency == NULL)
      return JS_EXCEPTION;
    module->requests[i].module = dependency;
  }
  return JS_UNDEFINED;
}

static JSValue evaluate(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv) {
  engine_module *module = module_of(ctx, self);
  if (module == NULL)
    return JS_EXCEPTION;
  return JS_EvalFunction(ctx, JS_DupValue(ctx, JS_MKPTR(JS_TAG_MODULE, module)));
}

static JSValue get_namespace(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv) {
  engine_module *module = module_of(ctx, self);
  return module == NULL ? JS_EXCEPTION : JS_GetModuleNamespace(ctx, (JSModuleDef *)module);
}

typedef enum {
  META,
  STATUS,
  HAS_TOP_LEVEL_AWAIT
} field;

static JSValue get_field(JSContext *ctx, JSValueConst self, int which) {
  static const char *const statuses[] = {"unlinked",   "unlinked", "linked",
                                         "evaluating", "awaiting", "evaluated"};
  engine_module *module = module_of(ctx, self);
  if (module == NULL)
    return JS_EXCEPTION;
  if (which == META)
    return JS_GetImportMeta(ctx, (JSModuleDef *)module);
  if (which == STATUS)
    return JS_NewAtomString(ctx, statuses[module->status]);
  return JS_NewBool(ctx, module->has_top_level_await);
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
