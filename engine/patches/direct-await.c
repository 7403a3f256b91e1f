// A continuation is an object of the class JS_CLASS_ASYNC_FUNCTION_RESOLVE. It is never called: it
// keeps the suspended call alive, and stands for it in reactions and jobs. The call does not refer
// back to it, so one that can never resume is freed without the cycle collector.

static JSValue new_continuation(JSContext *ctx, JSAsyncFunctionData *call) {
  JSValue continuation =
      JS_NewObjectProtoClass(ctx, ctx->function_proto, JS_CLASS_ASYNC_FUNCTION_RESOLVE);
  if (!JS_IsException(continuation)) {
    JS_REF_COUNT(call)++;
    JS_VALUE_GET_OBJ(continuation)->u.async_function_data = call;
  }
  return continuation;
}

// Where the operand of `await` or `return` is left, and where an await's result goes.
static JSValue *operand_of(JSAsyncFunctionData *call) {
  assert(call->is_active && call->func_state.frame.cur_sp != NULL);
  return &call->func_state.frame.cur_sp[-1];
}

static JSValue take_operand(JSAsyncFunctionData *call) {
  JSValue operand = *operand_of(call);
  *operand_of(call) = JS_UNDEFINED;
  return operand;
}

// The result of awaiting `operand`, if that is known and no promise hook would miss anything.
// Otherwise it is JS_UNINITIALIZED.
static JSValueConst ready_value(JSContext *ctx, JSValueConst operand) {
  if (ctx->rt->promise_hook != NULL)
    return JS_UNINITIALIZED;
  if (!JS_IsObject(operand))
    return operand;
  if (!is_plain_promise(ctx, operand))
    return JS_UNINITIALIZED;
  JSPromiseData *state = JS_VALUE_GET_OBJ(operand)->u.promise_data;
  if (state->promise_state != JS_PROMISE_FULFILLED)
    return JS_UNINITIALIZED;
  state->is_handled = true;
  return state->promise_result;
}

static void await_ready_value(JSContext *ctx, JSValueConst continuation, JSValueConst operand,
                              JSValueConst value) {
  uint32_t note =
      JS_IsObject(operand) ? JS_VALUE_GET_OBJ(operand)->u.promise_data->note : note_promise(ctx);
  engine_label label = label_reaction(ctx, continuation, note, JS_UNDEFINED, true);
  enqueue_resumption(ctx, continuation, &label, value, false, true);
  JS_FreeValue(ctx, label.context);
}

static int await_promise(JSContext *ctx, JSValueConst continuation, JSValueConst operand) {
  JSValue promise = js_promise_resolve(ctx, ctx->promise_ctor, 1, &operand, false);
  if (JS_IsException(promise))
    return -1;
  int status = perform_promise_then(ctx, promise, (JSValueConst[]){continuation, JS_UNDEFINED},
                                    (JSValueConst[]){JS_UNDEFINED, JS_UNDEFINED});
  JS_FreeValue(ctx, promise);
  return status;
}

// `continuation` is undefined at a call's first await, and `ready` is from ready_value.
static int suspend_call(JSContext *ctx, JSAsyncFunctionData *call, JSValueConst continuation,
                        JSValueConst operand, JSValueConst ready) {
  JSValue held = JS_IsObject(continuation) ? js_dup(continuation) : new_continuation(ctx, call);
  int status = JS_IsException(held) ? -1 : 0;
  if (status == 0 && !JS_IsUninitialized(ready))
    await_ready_value(ctx, held, operand, ready);
  else if (status == 0)
    status = await_promise(ctx, held, operand);
  JS_FreeValue(ctx, held);
  return status;
}

// Takes `result`, which may be JS_EXCEPTION. Returns false for an error that cannot be caught.
static inline bool finish_call(JSContext *ctx, JSAsyncFunctionData *call, JSValue result) {
  bool threw = JS_IsException(result);
  bool is_stopped = threw && JS_IsUncatchableError(ctx->rt->current_exception);
  if (!is_stopped) {
    JSValue outcome = threw ? JS_GetException(ctx) : result;
    resolve_directly(ctx, call->resolving_funcs[0], outcome, threw);
    JS_FreeValue(ctx, outcome);
  }
  js_async_function_terminate(ctx->rt, call);
  return !is_stopped;
}

static bool next_job_may_run_now(JSRuntime *rt) {
  return rt->job_hooks != NULL && rt->job_hooks->may_skip_queue();
}

// Runs until the call ends or has to wait. Only a job has a `continuation` to give, and nothing
// else is left for that job to do afterwards.
static inline bool run_call(JSContext *ctx, JSAsyncFunctionData *call, JSValueConst continuation) {
  for (;;) {
    JSValue reason = async_func_resume(ctx, &call->func_state);
    if (JS_IsException(reason))
      return finish_call(ctx, call, JS_EXCEPTION);
    JSValue operand = take_operand(call);
    if (JS_IsUndefined(reason))
      return finish_call(ctx, call, operand);
    JSValueConst ready = ready_value(ctx, operand);
    if (JS_IsUninitialized(ready) || !JS_IsObject(continuation) || !next_job_may_run_now(ctx->rt)) {
      int status = suspend_call(ctx, call, continuation, operand, ready);
      JS_FreeValue(ctx, operand);
      return status == 0 || finish_call(ctx, call, JS_EXCEPTION);
    }
    *operand_of(call) = js_dup(ready);
    call->func_state.throw_flag = false;
    JS_FreeValue(ctx, operand);
  }
}

static JSValue resumption_job(JSContext *ctx, int argc, JSValueConst *argv) {
  JSRuntime *rt = ctx->rt;
  JSAsyncFunctionData *call = JS_VALUE_GET_OBJ(argv[0])->u.async_function_data;
  JSValueConst *outer = rt->running_reaction, reaction[] = {JS_UNDEFINED, JS_UNDEFINED, argv[0]};
  rt->running_reaction = reaction;
  if (call->func_state.throw_flag)
    JS_Throw(ctx, take_operand(call));
  bool ran = run_call(ctx, call, argv[0]);
  rt->running_reaction = outer;
  return ran ? JS_UNDEFINED : JS_EXCEPTION;
}

static void enqueue_resumption(JSContext *ctx, JSValueConst continuation, const engine_label *label,
                               JSValueConst value, bool is_reject, bool was_settled) {
  JSAsyncFunctionData *call = JS_VALUE_GET_OBJ(continuation)->u.async_function_data;
  assert(JS_IsUndefined(*operand_of(call)));
  *operand_of(call) = js_dup(value);
  call->func_state.throw_flag = is_reject;
  const engine_job_hooks *hooks = ctx->rt->job_hooks;
  if (hooks == NULL)
    upstream_JS_EnqueueJob(ctx, resumption_job, 1, &continuation);
  else
    hooks->enqueue(
        ctx, &(engine_job){resumption_job, 1, &continuation, label, continuation, was_settled});
}

static JSValue js_async_function_call(JSContext *ctx, JSValueConst func_obj, JSValueConst this_obj,
                                      int argc, JSValueConst *argv, int flags) {
  JSValue promise = new_direct_promise(ctx);
  JSAsyncFunctionData *call = JS_IsException(promise) ? NULL : js_malloc(ctx, sizeof *call);
  if (call == NULL) {
    JS_FreeValue(ctx, promise);
    return JS_EXCEPTION;
  }
  JS_REF_COUNT(call) = 1;
  call->is_active = false;
  call->resolving_funcs[0] = js_dup(promise);
  call->resolving_funcs[1] = JS_UNDEFINED;
  call->func_state.throw_flag = false;
  add_gc_object(ctx->rt, &call->header, JS_GC_OBJ_TYPE_ASYNC_FUNCTION);
  bool ran = async_func_init(ctx, &call->func_state, func_obj, this_obj, argc, argv) == 0;
  if (ran) {
    call->is_active = true;
    call->func_state.frame.cur_gc_obj = &call->header;
    ran = run_call(ctx, call, JS_UNDEFINED);
  }
  js_async_function_free(ctx->rt, call);
  if (ran)
    return promise;
  JS_FreeValue(ctx, promise);
  return JS_EXCEPTION;
}
