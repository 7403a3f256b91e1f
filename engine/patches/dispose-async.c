// What disposeAsync() keeps while it waits. DISPOSAL_ERROR is uninitialized until a disposer fails.
enum {
  DISPOSAL_RESOLVE,
  DISPOSAL_REJECT,
  DISPOSAL_STACK,
  DISPOSAL_ERROR,
  DISPOSAL_SLOTS
};

static JSValue resume_disposal(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv,
                               int has_failed, JSValueConst *kept);

// Takes the value, which may be an exception.
static int await_disposer(JSContext *ctx, JSValueConst *state, JSValue value) {
  if (JS_IsException(value))
    return -1;
  JSValue handlers[] = {JS_NewCFunctionData(ctx, resume_disposal, 1, false, DISPOSAL_SLOTS, state),
                        JS_NewCFunctionData(ctx, resume_disposal, 1, true, DISPOSAL_SLOTS, state)};
  return await_with_handlers(ctx, value, handlers);
}

static JSValue call_disposer(JSContext *ctx, JSDisposableResource resource) {
  if (resource.hint == JS_DISPOSE_HINT_ADOPT)
    return JS_Call(ctx, resource.method, JS_UNDEFINED, 1, vc(&resource.value));
  return JS_Call(ctx, resource.method, resource.value, 0, NULL);
}

// Adds the pending exception to the error so far.
static int add_disposal_error(JSContext *ctx, JSValue *so_far) {
  if (JS_IsUncatchableError(ctx->rt->current_exception))
    return -1;
  JSValue error = JS_GetException(ctx);
  JSValue both =
      JS_IsUninitialized(*so_far) ? js_dup(error) : js_new_suppressed_error(ctx, error, *so_far);
  JS_FreeValue(ctx, error);
  set_value(ctx, so_far, both);
  return JS_IsException(both) ? -1 : 0;
}

// Runs disposers until one must be awaited. A null resource costs a job only if nothing else has.
static int dispose_next(JSContext *ctx, JSValue *state, bool has_awaited) {
  JSDisposableStack *stack = JS_GetOpaque(state[DISPOSAL_STACK], JS_CLASS_ASYNC_DISPOSABLE_STACK);
  bool has_null = false;
  while (stack->resource_count > 0) {
    JSDisposableResource resource = stack->resources[--stack->resource_count];
    if (JS_IsUndefined(resource.method)) {
      has_null = true;
      continue;
    }
    JSValue result = call_disposer(ctx, resource);
    JS_FreeValue(ctx, resource.value);
    JS_FreeValue(ctx, resource.method);
    if (await_disposer(ctx, vc(state), result) == 0)
      return 0;
    if (add_disposal_error(ctx, &state[DISPOSAL_ERROR]) < 0)
      return -1;
  }
  if (has_null && !has_awaited)
    return await_disposer(ctx, vc(state), JS_UNDEFINED);
  return JS_IsUninitialized(state[DISPOSAL_ERROR])
             ? settle_with(ctx, state[DISPOSAL_RESOLVE], JS_UNDEFINED)
             : settle_with(ctx, state[DISPOSAL_REJECT], state[DISPOSAL_ERROR]);
}

static JSValue resume_disposal(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv,
                               int has_failed, JSValueConst *kept) {
  JSValue state[DISPOSAL_SLOTS];
  for (int i = 0; i < DISPOSAL_SLOTS; i++)
    state[i] = js_dup(kept[i]);
  if (has_failed)
    JS_Throw(ctx, js_dup(argv[0]));
  bool threw = (has_failed && add_disposal_error(ctx, &state[DISPOSAL_ERROR]) < 0) ||
               dispose_next(ctx, state, true) < 0;
  for (int i = 0; i < DISPOSAL_SLOTS; i++)
    JS_FreeValue(ctx, state[i]);
  return threw ? JS_EXCEPTION : JS_UNDEFINED;
}

static JSValue js_disposable_stack_dispose(JSContext *ctx, JSValueConst self, int argc,
                                           JSValueConst *argv, int class_id) {
  JSDisposableStack *stack = JS_GetOpaque(self, class_id);
  if (class_id != JS_CLASS_ASYNC_DISPOSABLE_STACK || stack == NULL || stack->disposed)
    return upstream_js_disposable_stack_dispose(ctx, self, argc, argv, class_id);
  JSValue state[DISPOSAL_SLOTS];
  JSValue promise = JS_NewPromiseCapability(ctx, &state[DISPOSAL_RESOLVE]);
  if (JS_IsException(promise))
    return promise;
  stack->disposed = true;
  state[DISPOSAL_STACK] = js_dup(self);
  state[DISPOSAL_ERROR] = JS_UNINITIALIZED;
  if (dispose_next(ctx, state, false) < 0)
    set_value(ctx, &promise, JS_EXCEPTION);
  for (int i = 0; i < DISPOSAL_SLOTS; i++)
    JS_FreeValue(ctx, state[i]);
  return promise;
}
