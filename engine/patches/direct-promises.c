static JSShape *promise_shape(JSContext *ctx) {
  if (unlikely(ctx->promise_shape == NULL)) {
    JSObject *prototype = JS_VALUE_GET_OBJ(ctx->class_proto[JS_CLASS_PROMISE]);
    JSShape *shape = find_hashed_shape_proto(ctx->rt, prototype);
    ctx->promise_shape = shape != NULL ? js_dup_shape(shape) : js_new_shape(ctx, prototype);
  }
  return ctx->promise_shape;
}

static JSValue new_direct_promise(JSContext *ctx) {
  JSShape *shape = promise_shape(ctx);
  if (shape == NULL)
    return JS_EXCEPTION;
  JSValue promise = JS_NewObjectFromShape(ctx, js_dup_shape(shape), JS_CLASS_PROMISE, NULL);
  JSPromiseData *state = JS_IsException(promise) ? NULL : js_malloc(ctx, sizeof *state);
  if (state == NULL) {
    JS_FreeValue(ctx, promise);
    return JS_EXCEPTION;
  }
  state->promise_state = JS_PROMISE_PENDING;
  init_list_head(&state->promise_reactions[0]);
  init_list_head(&state->promise_reactions[1]);
  state->is_handled = false;
  state->promise_result = JS_UNDEFINED;
  state->note = note_promise(ctx);
  JS_VALUE_GET_OBJ(promise)->u.promise_data = state;
  JSRuntime *rt = ctx->rt;
  if (unlikely(rt->promise_hook != NULL)) {
    JSValueConst parent = rt->parent_promise != NULL ? rt->parent_promise->value : JS_UNDEFINED;
    rt->promise_hook(ctx, JS_PROMISE_HOOK_INIT, promise, parent, rt->promise_hook_opaque);
  }
  return promise;
}

static inline bool is_plain_promise(JSContext *ctx, JSValueConst value) {
  if (!JS_IsPromise(value))
    return false;
  JSObject *object = JS_VALUE_GET_OBJ(value);
  JSObject *prototype = JS_VALUE_GET_OBJ(ctx->class_proto[JS_CLASS_PROMISE]);
  if (object->shape->prop_count != 0 || object->shape->proto != prototype)
    return false;
  JSProperty *slot;
  const JSShapeProperty *found = find_own_property(&slot, prototype, JS_ATOM_constructor);
  return found != NULL && (found->flags & JS_PROP_TMASK) == JS_PROP_NORMAL &&
         JS_IsObject(slot->u.value) &&
         JS_VALUE_GET_OBJ(slot->u.value) == JS_VALUE_GET_OBJ(ctx->promise_ctor);
}

static bool has_original_species(JSContext *ctx) {
  JSProperty *slot;
  const JSShapeProperty *found =
      find_own_property(&slot, JS_VALUE_GET_OBJ(ctx->promise_ctor), JS_ATOM_Symbol_species);
  if (found == NULL || (found->flags & JS_PROP_TMASK) != JS_PROP_GETSET)
    return false;
  const JSObject *getter = slot->u.getset.getter;
  return getter != NULL && getter->class_id == JS_CLASS_C_FUNCTION &&
         getter->u.cfunc.c_function.getter == js_get_this;
}

// Whether `then` would make an ordinary promise, and tell nobody.
static bool derives_unseen(JSContext *ctx, JSValueConst promise) {
  return ctx->rt->promise_hook == NULL && is_plain_promise(ctx, promise) &&
         has_original_species(ctx);
}

static void enqueue_outcome(JSContext *ctx, const JSPromiseReactionData *reaction,
                            const JSPromiseData *state, bool was_settled) {
  assert(state->promise_state != JS_PROMISE_PENDING);
  bool is_reject = state->promise_state == JS_PROMISE_REJECTED;
  if (JS_GetClassID(reaction->handler) == JS_CLASS_ASYNC_FUNCTION_RESOLVE) {
    enqueue_resumption(ctx, reaction->handler, &reaction->label, state->promise_result, is_reject,
                       was_settled);
    return;
  }
  JSValueConst argv[] = {reaction->resolving_funcs[0], reaction->resolving_funcs[1],
                         is_reject ? reaction->rejection_handler : reaction->handler,
                         js_bool(is_reject), state->promise_result};
  enqueue_reaction(ctx, &reaction->label, was_settled, countof(argv), argv);
}

static void fulfill_or_reject_promise(JSContext *ctx, JSValueConst promise, JSValueConst value,
                                      bool is_reject) {
  JSRuntime *rt = ctx->rt;
  JSPromiseData *state = JS_GetOpaque(promise, JS_CLASS_PROMISE);
  if (state == NULL || state->promise_state != JS_PROMISE_PENDING)
    return;
  assert(JS_IsUndefined(state->promise_result) && list_empty(&state->promise_reactions[1]));
  state->promise_result = js_dup(value);
  state->promise_state = is_reject ? JS_PROMISE_REJECTED : JS_PROMISE_FULFILLED;
  if (unlikely(rt->promise_hook != NULL))
    rt->promise_hook(ctx, JS_PROMISE_HOOK_RESOLVE, promise, JS_UNDEFINED, rt->promise_hook_opaque);
  if (is_reject)
    call_promise_rejection_tracker(ctx, promise, false);
  struct list_head *reactions = &state->promise_reactions[0];
  while (!list_empty(reactions)) {
    JSPromiseReactionData *first = list_entry(reactions->next, JSPromiseReactionData, link);
    enqueue_outcome(ctx, first, state, false);
    list_del(&first->link);
    promise_reaction_data_free(rt, first);
  }
}

static void resolve_directly(JSContext *ctx, JSValueConst promise, JSValueConst value,
                             bool is_reject) {
  if (is_reject || !JS_IsObject(value)) {
    fulfill_or_reject_promise(ctx, promise, value, is_reject);
    return;
  }
  JSValue then = JS_VALUE_GET_OBJ(value) == JS_VALUE_GET_OBJ(promise)
                     ? JS_ThrowTypeError(ctx, "promise self resolution")
                     : JS_GetProperty(ctx, value, JS_ATOM_then);
  if (JS_IsException(then)) {
    JSValue error = JS_GetException(ctx);
    fulfill_or_reject_promise(ctx, promise, error, true);
    JS_FreeValue(ctx, error);
  } else if (JS_IsFunction(ctx, then)) {
    JS_EnqueueJob(ctx, js_promise_resolve_thenable_job, 3, (JSValueConst[]){promise, value, then});
  } else {
    fulfill_or_reject_promise(ctx, promise, value, false);
  }
  JS_FreeValue(ctx, then);
}

static JSValueConst if_callable(JSContext *ctx, JSValueConst handler) {
  return JS_IsFunction(ctx, handler) ? handler : JS_UNDEFINED;
}

static int perform_promise_then(JSContext *ctx, JSValueConst promise, JSValueConst *handlers,
                                JSValueConst *resolvers) {
  JSPromiseData *state = JS_GetOpaque(promise, JS_CLASS_PROMISE);
  JSPromiseReactionData *reaction = js_malloc(ctx, sizeof *reaction);
  if (reaction == NULL)
    return -1;
  reaction->resolving_funcs[0] = js_dup(resolvers[0]);
  reaction->resolving_funcs[1] = js_dup(resolvers[1]);
  reaction->handler = js_dup(if_callable(ctx, handlers[0]));
  reaction->rejection_handler = js_dup(if_callable(ctx, handlers[1]));
  reaction->label =
      label_reaction(ctx, reaction->handler, state->note, promise, JS_IsUndefined(resolvers[0]));
  if (state->promise_state == JS_PROMISE_PENDING) {
    list_add_tail(&reaction->link, &state->promise_reactions[0]);
  } else {
    call_promise_rejection_tracker(ctx, promise, true);
    enqueue_outcome(ctx, reaction, state, true);
    promise_reaction_data_free(ctx->rt, reaction);
  }
  state->is_handled = true;
  return 0;
}

static JSValue js_promise_then(JSContext *ctx, JSValueConst this_val, int argc,
                               JSValueConst *argv) {
  if (!derives_unseen(ctx, this_val))
    return upstream_js_promise_then(ctx, this_val, argc, argv);
  JSValue derived = new_direct_promise(ctx);
  if (JS_IsException(derived) ||
      perform_promise_then(ctx, this_val, argv, (JSValueConst[]){derived, JS_UNDEFINED}) == 0)
    return derived;
  JS_FreeValue(ctx, derived);
  return JS_EXCEPTION;
}

static bool can_follow_directly(JSContext *ctx, JSValueConst thenable, JSValueConst then) {
  const JSObject *method = JS_VALUE_GET_OBJ(then);
  return method->class_id == JS_CLASS_C_FUNCTION && method->u.cfunc.realm == ctx &&
         method->u.cfunc.c_function.generic == js_promise_then && derives_unseen(ctx, thenable);
}

// A reaction without handlers passes the outcome on in one job, as the resolving functions would.
static JSValue follow_directly(JSContext *ctx, JSValueConst promise, JSValueConst leader) {
  JSValueConst handlers[] = {JS_UNDEFINED, JS_UNDEFINED}, resolvers[] = {promise, JS_UNDEFINED};
  return perform_promise_then(ctx, leader, handlers, resolvers) < 0 ? JS_EXCEPTION : JS_UNDEFINED;
}

// Promise.resolve, and with `magic` Promise.reject.
static JSValue js_promise_resolve(JSContext *ctx, JSValueConst this_val, int argc,
                                  JSValueConst *argv, int magic) {
  if (!JS_IsObject(this_val) || JS_VALUE_GET_OBJ(this_val) != JS_VALUE_GET_OBJ(ctx->promise_ctor))
    return upstream_js_promise_resolve(ctx, this_val, argc, argv, magic);
  if (!magic && JS_IsPromise(argv[0]))
    return is_plain_promise(ctx, argv[0])
               ? js_dup(argv[0])
               : upstream_js_promise_resolve(ctx, this_val, argc, argv, magic);
  JSValue promise = new_direct_promise(ctx);
  if (!JS_IsException(promise))
    resolve_directly(ctx, promise, argv[0], magic);
  return promise;
}
