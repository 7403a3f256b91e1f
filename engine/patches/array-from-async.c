// What a call keeps while it waits. FROM_NEXT is uninitialized unless an iterator is open.
enum {
  FROM_RESOLVE,
  FROM_REJECT,
  FROM_ARRAY,
  FROM_SOURCE,
  FROM_NEXT,
  FROM_LENGTH,
  FROM_MAPPER,
  FROM_THIS,
  FROM_INDEX,
  FROM_ERROR,
  FROM_SLOTS
};

// What it has waited for.
enum {
  FROM_GOT_RESULT,
  FROM_GOT_ITEM,
  FROM_GOT_MAPPED,
  FROM_GOT_ERROR,
  FROM_GOT_CLOSED
};

static JSValue from_async_resume(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv,
                                 int stage, JSValueConst *kept);

static int await_with_handlers(JSContext *ctx, JSValue value, JSValue handlers[2]) {
  JSValue promise = JS_IsException(handlers[0]) || JS_IsException(handlers[1])
                        ? JS_EXCEPTION
                        : js_promise_resolve(ctx, ctx->promise_ctor, 1, vc(&value), 0);
  JSValueConst no_result[] = {JS_UNDEFINED, JS_UNDEFINED};
  int status =
      JS_IsException(promise) ? -1 : perform_promise_then(ctx, promise, vc(handlers), no_result);
  JS_FreeValue(ctx, handlers[0]);
  JS_FreeValue(ctx, handlers[1]);
  JS_FreeValue(ctx, promise);
  JS_FreeValue(ctx, value);
  return status;
}

// Takes the value, which may be an exception. This and the other steps return -1 if they threw.
static int from_async_await(JSContext *ctx, JSValueConst *state, JSValue value, int stage) {
  if (JS_IsException(value))
    return -1;
  int failed = stage == FROM_GOT_CLOSED ? stage : FROM_GOT_ERROR;
  JSValue handlers[] = {JS_NewCFunctionData(ctx, from_async_resume, 1, stage, FROM_SLOTS, state),
                        JS_NewCFunctionData(ctx, from_async_resume, 1, failed, FROM_SLOTS, state)};
  return await_with_handlers(ctx, value, handlers);
}

static int settle_with(JSContext *ctx, JSValueConst settle, JSValueConst value) {
  JSValue result = JS_Call(ctx, settle, JS_UNDEFINED, 1, &value);
  JS_FreeValue(ctx, result);
  return JS_IsException(result) ? -1 : 0;
}

static int64_t from_async_number(JSContext *ctx, JSValueConst number) {
  int64_t value = 0;
  JS_ToInt64(ctx, &value, number);
  return value;
}

static int from_async_finish(JSContext *ctx, JSValueConst *state) {
  state[FROM_NEXT] = JS_UNINITIALIZED; // there is nothing left to close
  if (JS_SetProperty(ctx, state[FROM_ARRAY], JS_ATOM_length, js_dup(state[FROM_INDEX])) < 0)
    return -1;
  return settle_with(ctx, state[FROM_RESOLVE], state[FROM_ARRAY]);
}

static int from_async_request(JSContext *ctx, JSValueConst *state) {
  JSValueConst source = state[FROM_SOURCE], next = state[FROM_NEXT];
  if (!JS_IsUninitialized(next))
    return from_async_await(ctx, state, JS_Call(ctx, next, source, 0, NULL), FROM_GOT_RESULT);
  int64_t index = from_async_number(ctx, state[FROM_INDEX]);
  if (index == from_async_number(ctx, state[FROM_LENGTH]))
    return from_async_finish(ctx, state);
  return from_async_await(ctx, state, JS_GetPropertyInt64(ctx, source, index), FROM_GOT_ITEM);
}

static int from_async_store(JSContext *ctx, JSValueConst *state, JSValueConst item) {
  int64_t index = from_async_number(ctx, state[FROM_INDEX]);
  int flags = JS_PROP_C_W_E | JS_PROP_THROW;
  if (JS_DefinePropertyValueInt64(ctx, state[FROM_ARRAY], index, js_dup(item), flags) < 0)
    return -1;
  state[FROM_INDEX] = js_int64(index + 1);
  return from_async_request(ctx, state);
}

static int from_async_map(JSContext *ctx, JSValueConst *state, JSValueConst item) {
  if (JS_IsUndefined(state[FROM_MAPPER]))
    return from_async_store(ctx, state, item);
  JSValueConst args[] = {item, state[FROM_INDEX]};
  JSValue mapped = JS_Call(ctx, state[FROM_MAPPER], state[FROM_THIS], 2, args);
  return from_async_await(ctx, state, mapped, FROM_GOT_MAPPED);
}

static int from_async_unpack(JSContext *ctx, JSValueConst *state, JSValueConst result) {
  if (!JS_IsObject(result)) {
    JS_ThrowTypeError(ctx, "Iterator result Array.fromAsync is not an object");
    return -1;
  }
  JSValue done = JS_GetProperty(ctx, result, JS_ATOM_done);
  if (JS_IsException(done))
    return -1;
  if (JS_ToBoolFree(ctx, done))
    return from_async_finish(ctx, state);
  JSValue item = JS_GetProperty(ctx, result, JS_ATOM_value);
  int status = JS_IsException(item) ? -1 : from_async_map(ctx, state, item);
  JS_FreeValue(ctx, item);
  return status;
}

// V8 closes the iterator after any error, even one from next(). That error wins over any from
// closing.
static int from_async_fail(JSContext *ctx, JSValueConst *state, JSValueConst error) {
  JSValueConst source = state[FROM_SOURCE];
  JSValue method = JS_IsUninitialized(state[FROM_NEXT])
                       ? JS_UNDEFINED
                       : JS_GetProperty(ctx, source, JS_ATOM_return);
  if (!JS_IsUndefined(method) && !JS_IsNull(method)) {
    state[FROM_ERROR] = error;
    JSValue closing = JS_IsException(method) ? method : JS_CallFree(ctx, method, source, 0, NULL);
    if (from_async_await(ctx, state, closing, FROM_GOT_CLOSED) == 0)
      return 0;
    if (JS_IsUncatchableError(ctx->rt->current_exception))
      return -1;
    JS_FreeValue(ctx, JS_GetException(ctx));
  }
  return settle_with(ctx, state[FROM_REJECT], error);
}

static int from_async_catch(JSContext *ctx, JSValueConst *state, int status) {
  if (status == 0 || JS_IsUncatchableError(ctx->rt->current_exception))
    return status;
  JSValue error = JS_GetException(ctx);
  status = from_async_fail(ctx, state, error);
  JS_FreeValue(ctx, error);
  return status;
}

static JSValue from_async_resume(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv,
                                 int stage, JSValueConst *kept) {
  JSValueConst state[FROM_SLOTS];
  memcpy(state, kept, sizeof state);
  int status;
  if (stage == FROM_GOT_RESULT)
    status = from_async_catch(ctx, state, from_async_unpack(ctx, state, argv[0]));
  else if (stage == FROM_GOT_ITEM)
    status = from_async_catch(ctx, state, from_async_map(ctx, state, argv[0]));
  else if (stage == FROM_GOT_MAPPED)
    status = from_async_catch(ctx, state, from_async_store(ctx, state, argv[0]));
  else if (stage == FROM_GOT_ERROR)
    status = from_async_fail(ctx, state, argv[0]);
  else
    status = settle_with(ctx, state[FROM_REJECT], state[FROM_ERROR]);
  return status < 0 ? JS_EXCEPTION : JS_UNDEFINED;
}

static int from_async_open_array_like(JSContext *ctx, JSValue *state, JSValueConst constructor,
                                      JSValueConst items) {
  int64_t length;
  state[FROM_SOURCE] = JS_ToObject(ctx, items);
  if (JS_IsException(state[FROM_SOURCE]) || js_get_length64(ctx, &length, state[FROM_SOURCE]) < 0)
    return -1;
  state[FROM_LENGTH] = js_int64(length);
  JSValueConst *args = vc(&state[FROM_LENGTH]);
  state[FROM_ARRAY] = JS_IsConstructor(ctx, constructor)
                          ? JS_CallConstructor(ctx, constructor, 1, args)
                          : js_array_constructor(ctx, JS_UNDEFINED, 1, args);
  return JS_IsException(state[FROM_ARRAY]) ? -1 : 0;
}

static int from_async_open_iterator(JSContext *ctx, JSValue *state, JSValueConst constructor,
                                    JSValueConst items, JSValueConst method, bool is_async) {
  if (check_function(ctx, method))
    return -1;
  state[FROM_ARRAY] = JS_IsConstructor(ctx, constructor)
                          ? JS_CallConstructor(ctx, constructor, 0, NULL)
                          : JS_NewArray(ctx);
  if (JS_IsException(state[FROM_ARRAY]))
    return -1;
  JSValue iterator = state[FROM_SOURCE] = JS_GetIterator2(ctx, items, method);
  if (!is_async && !JS_IsException(iterator)) {
    state[FROM_SOURCE] = JS_CreateAsyncFromSyncIterator(ctx, iterator);
    JS_FreeValue(ctx, iterator);
  }
  if (JS_IsException(state[FROM_SOURCE]))
    return -1;
  JSValue next = JS_GetProperty(ctx, state[FROM_SOURCE], JS_ATOM_next);
  if (JS_IsException(next))
    return -1;
  state[FROM_NEXT] = next;
  return 0;
}

static int from_async_open(JSContext *ctx, JSValue *state, JSValueConst constructor,
                           JSValueConst items) {
  if (!JS_IsUndefined(state[FROM_MAPPER]) && check_function(ctx, state[FROM_MAPPER]))
    return -1;
  JSValue method = JS_GetProperty(ctx, items, JS_ATOM_Symbol_asyncIterator);
  bool is_async = !JS_IsUndefined(method) && !JS_IsNull(method);
  if (!is_async)
    method = JS_GetProperty(ctx, items, JS_ATOM_Symbol_iterator);
  if (JS_IsException(method))
    return -1;
  if (JS_IsUndefined(method) || JS_IsNull(method))
    return from_async_open_array_like(ctx, state, constructor, items);
  int status = from_async_open_iterator(ctx, state, constructor, items, method, is_async);
  JS_FreeValue(ctx, method);
  return status;
}

static JSValue array_from_async(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv) {
  JSValue owned[FROM_SLOTS];
  for (int i = 0; i < FROM_SLOTS; i++)
    owned[i] = JS_UNDEFINED;
  JSValue promise = JS_NewPromiseCapability(ctx, &owned[FROM_RESOLVE]);
  if (JS_IsException(promise))
    return promise;
  owned[FROM_NEXT] = JS_UNINITIALIZED;
  owned[FROM_MAPPER] = argc > 1 ? js_dup(argv[1]) : JS_UNDEFINED;
  owned[FROM_THIS] = argc > 2 ? js_dup(argv[2]) : JS_UNDEFINED;
  owned[FROM_INDEX] = js_int32(0);
  int status = from_async_open(ctx, owned, self, argv[0]);
  JSValueConst state[FROM_SLOTS];
  memcpy(state, owned, sizeof state);
  status = from_async_catch(ctx, state, status < 0 ? status : from_async_request(ctx, state));
  for (int i = 0; i < FROM_SLOTS; i++)
    JS_FreeValue(ctx, owned[i]);
  if (status == 0)
    return promise;
  JS_FreeValue(ctx, promise);
  return JS_EXCEPTION;
}

static JSValue js_bytecode_autoinit(JSContext *ctx, JSObject *p, JSAtom atom, void *opaque) {
  return atom == JS_ATOM_fromAsync ? JS_NewCFunction(ctx, array_from_async, "fromAsync", 1)
                                   : upstream_js_bytecode_autoinit(ctx, p, atom, opaque);
}
