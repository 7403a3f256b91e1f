typedef struct {
  JSPromiseFunctionDataResolved shared; // first, since freeing it frees the pair
  JSPromiseFunctionData functions[2];
} resolver_pair;

static JSShape *resolver_shape(JSContext *ctx) {
  if (likely(ctx->resolver_shape != NULL))
    return ctx->resolver_shape;
  JSValue model = JS_NewObjectProto(ctx, ctx->function_proto);
  if (JS_IsException(model))
    return NULL;
  js_function_set_properties(ctx, model, JS_ATOM_empty_string, 1);
  JSShape *shape = JS_VALUE_GET_OBJ(model)->shape;
  if (shape->prop_count == 2) {
    assert(shape->is_hashed); // or else it could not be shared
    ctx->resolver_shape = js_dup_shape(shape);
  }
  JS_FreeValue(ctx, model);
  return ctx->resolver_shape;
}

static int js_create_resolving_functions(JSContext *ctx, JSValue *resolvers, JSValueConst promise) {
  resolvers[0] = resolvers[1] = JS_UNDEFINED;
  JSShape *shape = resolver_shape(ctx);
  resolver_pair *pair = shape != NULL ? js_malloc(ctx, sizeof *pair) : NULL;
  if (pair == NULL)
    return -1;
  pair->shared = (JSPromiseFunctionDataResolved){.ref_count = 1};
  int made = 0;
  for (; made < 2; made++) {
    JSProperty length_and_name[] = {{.u.value = js_int32(1)},
                                    {.u.value = JS_AtomToString(ctx, JS_ATOM_empty_string)}};
    JSValue function = JS_NewObjectFromShape(
        ctx, js_dup_shape(shape), JS_CLASS_PROMISE_RESOLVE_FUNCTION + made, length_and_name);
    if (JS_IsException(function))
      break;
    pair->shared.ref_count++;
    pair->functions[made] = (JSPromiseFunctionData){js_dup(promise), &pair->shared};
    JS_VALUE_GET_OBJ(function)->u.promise_function_data = &pair->functions[made];
    resolvers[made] = function;
  }
  js_promise_resolve_function_free_resolved(ctx->rt, &pair->shared);
  if (made == 2)
    return 0;
  JS_FreeValue(ctx, resolvers[0]);
  resolvers[0] = JS_UNDEFINED;
  return -1;
}

static void js_promise_resolve_function_finalizer(JSRuntime *rt, JSValueConst val) {
  JSPromiseFunctionData *data = JS_VALUE_GET_OBJ(val)->u.promise_function_data;
  JS_FreeValueRT(rt, data->promise);
  js_promise_resolve_function_free_resolved(rt, data->presolved);
}
