/* process.env: an object whose properties are the environment's variables. */
#include <stdlib.h>
#include <time.h>

#include "bind/process/parts.h"
#include "bind/process/variables.h"

static bool is_symbol(JSContext *ctx, JSAtom name) {
  JSValue key = JS_AtomToValue(ctx, name);
  bool result = JS_IsSymbol(key);
  JS_FreeValue(ctx, key);
  return result;
}

static int get_variable(JSContext *ctx, JSPropertyDescriptor *property, JSValueConst object,
                        JSAtom name) {
  if (is_symbol(ctx, name))
    return false;
  const char *key = JS_AtomToCString(ctx, name);
  if (key == NULL)
    return -1;
  char *value = rt_variables_get(rt_thread_variables, key);
  JS_FreeCString(ctx, key);
  if (value == NULL)
    return false;
  if (property != NULL) {
    *property = (JSPropertyDescriptor){JS_PROP_C_W_E, rt_string_from_cstring(ctx, value),
                                       JS_UNDEFINED, JS_UNDEFINED};
  }
  free(value);
  return property != NULL && JS_IsException(property->value) ? -1 : true;
}

static int list_variables(JSContext *ctx, JSPropertyEnum **names, uint32_t *count,
                          JSValueConst object) {
  char *list = rt_variables_names(rt_thread_variables);
  if (list == NULL) {
    JS_ThrowOutOfMemory(ctx);
    return -1;
  }
  size_t total = 0;
  for (const char *name = list; *name != '\0'; name += strlen(name) + 1)
    total++;
  *names = js_mallocz(ctx, (total + 1) * sizeof **names);
  *count = 0;
  for (const char *name = list; *names != NULL && *name != '\0'; name += strlen(name) + 1)
    (*names)[(*count)++].atom = JS_NewAtom(ctx, name);
  free(list);
  return *names == NULL ? -1 : 0;
}

static int check_time_zone(JSContext *ctx, const char *name) {
  JSValue setting = rt_string_from_cstring(ctx, name);
  if (JS_IsException(setting))
    return -1;
  JSValue result = rt_invoke(ctx, "runtime/lib/process/time-zone", "checkTimeZone", 1, &setting);
  JS_FreeValue(ctx, setting);
  JS_FreeValue(ctx, result);
  return JS_IsException(result) ? -1 : 0;
}

/* A NULL `value` removes it. */
static int change_variable(JSContext *ctx, JSAtom name, const char *value) {
  const char *key = JS_AtomToCString(ctx, name);
  if (key == NULL)
    return -1;
  bool is_zone = rt_thread_variables == NULL && strcmp(key, "TZ") == 0;
  if (is_zone && value != NULL && check_time_zone(ctx, value) < 0) {
    JS_FreeCString(ctx, key);
    return -1;
  }
  rt_variables_set(rt_thread_variables, key, value);
  if (is_zone)
    tzset();
  JS_FreeCString(ctx, key);
  return true;
}

static int delete_variable(JSContext *ctx, JSValueConst object, JSAtom name) {
  return is_symbol(ctx, name) ? true : change_variable(ctx, name, NULL);
}

static int define_variable(JSContext *ctx, JSValueConst object, JSAtom name, JSValueConst value,
                           JSValueConst getter, JSValueConst setter, int flags) {
  if (is_symbol(ctx, name)) {
    JS_ThrowTypeError(ctx, "Cannot convert a Symbol value to a string");
    return -1;
  }
  if (!(flags & JS_PROP_HAS_VALUE)) {
    rt_throw(ctx, RT_TYPE_ERROR, "ERR_INVALID_OBJECT_DEFINE_PROPERTY",
             "'process.env' accepts only a data descriptor");
    return -1;
  }
  const char *text = JS_ToCString(ctx, value);
  int result = text == NULL ? -1 : change_variable(ctx, name, text);
  JS_FreeCString(ctx, text);
  return result;
}

static JSValue zone_setting(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv) {
  char *value = rt_variables_get(NULL, "TZ");
  JSValue setting = value == NULL ? JS_UNDEFINED : rt_string_from_cstring(ctx, value);
  free(value);
  return setting;
}

int rt_export_environment(JSContext *ctx, JSValueConst exports) {
  static JSClassExoticMethods methods = {
      .get_own_property = get_variable,
      .get_own_property_names = list_variables,
      .delete_property = delete_variable,
      .define_own_property = define_variable,
  };
  static _Atomic JSClassID id;
  JSClassDef definition = {.class_name = "Object", .exotic = &methods};
  if (JS_NewClass(JS_GetRuntime(ctx), rt_class_id(&id), &definition) < 0)
    return -1;
  JSValue plain = JS_NewObject(ctx);
  JS_SetClassProto(ctx, id, JS_GetPrototype(ctx, plain));
  JS_FreeValue(ctx, plain);
  if (rt_set(ctx, exports, "zoneSetting", JS_NewCFunction(ctx, zone_setting, "zoneSetting", 0)))
    return -1;
  return rt_set(ctx, exports, "env", JS_NewObjectClass(ctx, (int)id));
}
