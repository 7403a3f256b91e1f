// The engine sees a counter in place of each token, and a WeakMap leads from token to counter. A
// counter is an array of one number: how many of its callbacks are still to come. In place of the
// held value the engine gets an array of that and the counter.

static JSValue *elements_of(JSValueConst array) {
  assert(JS_VALUE_GET_OBJ(array)->fast_array);
  return JS_VALUE_GET_OBJ(array)->u.array.u.values;
}

// Returns the number as it was.
static int change_counter(JSValueConst counter, int change) {
  int count = JS_VALUE_GET_INT(elements_of(counter)[0]);
  elements_of(counter)[0] = js_int32(max_int(count + change, 0));
  return count;
}

static JSValue counter_for(JSContext *ctx, JSFinalizationRegistryData *registry,
                           JSValueConst token) {
  if (!JS_IsObject(registry->counters)) {
    JSValue counters = js_map_constructor(ctx, JS_UNDEFINED, 0, NULL, MAGIC_WEAK);
    if (JS_IsException(counters))
      return counters;
    registry->counters = counters;
  }
  JSValue counter = js_map_get(ctx, registry->counters, 1, &token, MAGIC_WEAK);
  if (!JS_IsUndefined(counter))
    return counter;
  counter = JS_NewArrayFrom(ctx, 1, (JSValue[]){js_int32(0)});
  if (JS_IsException(counter))
    return counter;
  JSValue map =
      js_map_set(ctx, registry->counters, 2, (JSValueConst[]){token, counter}, MAGIC_WEAK);
  if (!check_exception_free(ctx, map))
    return counter;
  JS_FreeValue(ctx, counter);
  return JS_EXCEPTION;
}

static JSValue js_finrec_register(JSContext *ctx, JSValueConst this_val, int argc,
                                  JSValueConst *argv) {
  JSFinalizationRegistryData *registry = JS_GetOpaque(this_val, JS_CLASS_FINALIZATION_REGISTRY);
  JSValueConst token = argc > 2 ? argv[2] : JS_UNDEFINED;
  bool has_token = !JS_IsUndefined(token);
  // The engine registers none of these.
  if (registry == NULL || js_same_value(ctx, argv[0], argv[1]) ||
      (has_token && !is_valid_weakref_target(token)))
    return upstream_js_finrec_register(ctx, this_val, argc, argv);

  JSValue counter = has_token ? counter_for(ctx, registry, token) : JS_UNDEFINED;
  if (JS_IsException(counter))
    return counter;
  JSValue held = JS_NewArrayFrom(ctx, 2, (JSValue[]){js_dup(argv[1]), counter});
  if (JS_IsException(held))
    return held;
  JSValue result =
      upstream_js_finrec_register(ctx, this_val, 3, (JSValueConst[]){argv[0], held, counter});
  if (has_token && !JS_IsException(result))
    change_counter(counter, 1);
  JS_FreeValue(ctx, held);
  return result;
}

static JSValue js_finrec_unregister(JSContext *ctx, JSValueConst this_val, int argc,
                                    JSValueConst *argv) {
  JSFinalizationRegistryData *registry = JS_GetOpaque(this_val, JS_CLASS_FINALIZATION_REGISTRY);
  if (registry == NULL || !is_valid_weakref_target(argv[0]))
    return upstream_js_finrec_unregister(ctx, this_val, argc, argv);
  if (!JS_IsObject(registry->counters))
    return JS_FALSE;
  JSValue counter = js_map_get(ctx, registry->counters, 1, argv, MAGIC_WEAK);
  if (!JS_IsObject(counter))
    return JS_FALSE;
  js_map_delete(ctx, registry->counters, 1, argv, MAGIC_WEAK);
  upstream_js_finrec_unregister(ctx, this_val, 1, &counter);
  bool was_pending = change_counter(counter, -INT32_MAX) > 0;
  JS_FreeValue(ctx, counter);
  return js_bool(was_pending);
}

static JSValue js_finrec_job(JSContext *ctx, int argc, JSValueConst *argv) {
  JSValueConst held = elements_of(argv[1])[0], counter = elements_of(argv[1])[1];
  if (JS_IsObject(counter) && change_counter(counter, -1) == 0)
    return JS_UNDEFINED;
  return upstream_js_finrec_job(ctx, 2, (JSValueConst[]){argv[0], held});
}
