enum {
  MAX_PROMISES_FOLLOWED = 1000 // a chain of `then` can be of any length, or a circle
};

static JSValue promise_reaction_job(JSContext *ctx, int argc, JSValueConst *argv) {
  JSRuntime *rt = ctx->rt;
  JSValueConst *outer = rt->running_reaction;
  rt->running_reaction = argv;
  JSValue result = upstream_promise_reaction_job(ctx, argc, argv);
  rt->running_reaction = outer;
  return result;
}

static const JSCFunctionDataRecord *closure_of(JSValueConst handler, JSCFunctionData *code) {
  const JSCFunctionDataRecord *closure = JS_GetOpaque(handler, JS_CLASS_C_FUNCTION_DATA);
  return closure != NULL && closure->func == code ? closure : NULL;
}

static JSAsyncFunctionData *async_function_resumed_by(JSValueConst handler) {
  JSAsyncFunctionData *call = JS_GetOpaque(handler, JS_CLASS_ASYNC_FUNCTION_RESOLVE);
  if (call == NULL)
    call = JS_GetOpaque(handler, JS_CLASS_ASYNC_FUNCTION_REJECT);
  return call != NULL && call->is_active ? call : NULL;
}

static JSAsyncGeneratorData *generator_resumed_by(JSValueConst handler) {
  const JSCFunctionDataRecord *closure = closure_of(handler, js_async_generator_resolve_function);
  JSAsyncGeneratorData *generator =
      closure != NULL ? JS_GetOpaque(closure->data[0], JS_CLASS_ASYNC_GENERATOR) : NULL;
  return generator != NULL && generator->state == JS_ASYNC_GENERATOR_STATE_EXECUTING ? generator
                                                                                     : NULL;
}

static const JSStackFrame *frame_resumed_by(JSValueConst handler) {
  const JSAsyncFunctionData *call = async_function_resumed_by(handler);
  const JSAsyncGeneratorData *generator = generator_resumed_by(handler);
  return call ? &call->func_state.frame : generator ? &generator->func_state.frame : NULL;
}

// With direct-promises, a promise can stand in the place of its own `resolve`.
static JSValueConst promise_resolved_by(JSValueConst resolver) {
  if (JS_IsPromise(resolver))
    return resolver;
  const JSPromiseFunctionData *data = JS_GetOpaque(resolver, JS_CLASS_PROMISE_RESOLVE_FUNCTION);
  if (data == NULL)
    data = JS_GetOpaque(resolver, JS_CLASS_PROMISE_REJECT_FUNCTION);
  return data != NULL ? data->promise : JS_UNDEFINED;
}

// The promise that a reaction goes on to settle, or undefined.
static JSValueConst promise_after(JSValueConst handler, JSValueConst resolver) {
  const JSAsyncFunctionData *call = async_function_resumed_by(handler);
  if (call != NULL)
    return promise_resolved_by(call->resolving_funcs[0]);
  JSAsyncGeneratorData *generator = generator_resumed_by(handler);
  if (generator != NULL && !list_empty(&generator->queue))
    return list_entry(generator->queue.next, JSAsyncGeneratorRequest, link)->promise;
  const JSCFunctionDataRecord *element = closure_of(handler, js_promise_all_resolve_element);
  if (element != NULL)
    return promise_resolved_by(element->data[3]);
  JSValueConst adopter = promise_resolved_by(handler);
  return JS_IsObject(adopter) ? adopter : promise_resolved_by(resolver);
}

// With several reactions, a promise has no one caller.
static const JSPromiseReactionData *only_reaction_of(JSValueConst promise) {
  JSPromiseData *state = JS_GetOpaque(promise, JS_CLASS_PROMISE);
  struct list_head *reactions = state != NULL ? &state->promise_reactions[0] : NULL;
  if (reactions == NULL || list_empty(reactions) || reactions->next != reactions->prev)
    return NULL;
  return list_entry(reactions->next, JSPromiseReactionData, link);
}

static void add_combinator(JSContext *ctx, stack_builder *builder, JSValueConst handler) {
  const JSCFunctionDataRecord *element = closure_of(handler, js_promise_all_resolve_element);
  call_site *site = element != NULL ? add_site(ctx, builder) : NULL;
  if (site == NULL)
    return;
  site->is_async = true;
  site->combinator = (element->magic & 3) == PROMISE_MAGIC_allSettled ? "allSettled" : "all";
  site->promise_index = JS_VALUE_GET_INT(element->data[1]);
}

static void add_async_callers(JSContext *ctx, stack_builder *builder) {
  JSValueConst *running = ctx->rt->running_reaction;
  JSValueConst promise = running != NULL ? promise_after(running[2], running[0]) : JS_UNDEFINED;
  const JSPromiseReactionData *reaction;
  for (int i = 0; i < MAX_PROMISES_FOLLOWED && !is_full(builder) &&
                  (reaction = only_reaction_of(promise)) != NULL;
       i++) {
    const JSStackFrame *frame = frame_resumed_by(reaction->handler);
    if (frame != NULL)
      add_frame(ctx, builder, frame, true);
    add_combinator(ctx, builder, reaction->handler);
    promise = promise_after(reaction->handler, reaction->resolving_funcs[0]);
  }
}
