void engine_take_declarations(JSContext *realm, JSValueConst hook) {
  set_value(realm, &realm->declaration_hook, js_dup(hook));
}

// 1 if the host has declared it, 0 if the engine must, or -1.
static int offer_declaration(JSContext *ctx, JSAtom name, JSValueConst function) {
  if (!JS_IsObject(ctx->declaration_hook))
    return 0;
  JSValue key = JS_AtomToValue(ctx, name);
  JSValue taken =
      JS_Call(ctx, ctx->declaration_hook, JS_UNDEFINED, 2, (JSValueConst[]){key, function});
  JS_FreeValue(ctx, key);
  return JS_IsException(taken) ? -1 : JS_ToBoolFree(ctx, taken);
}

static int JS_DefineGlobalVar(JSContext *ctx, JSAtom prop, int def_flags) {
  int taken = def_flags & DEFINE_GLOBAL_LEX_VAR ? 0 : offer_declaration(ctx, prop, JS_UNDEFINED);
  return taken == 0 ? upstream_JS_DefineGlobalVar(ctx, prop, def_flags) : min_int(taken, 0);
}

static int JS_DefineGlobalFunction(JSContext *ctx, JSAtom prop, JSValue func, int def_flags) {
  int taken = offer_declaration(ctx, prop, func);
  return taken == 0 ? upstream_JS_DefineGlobalFunction(ctx, prop, func, def_flags)
                    : min_int(taken, 0);
}

void engine_forbid_eval(JSContext *realm) {
  realm->forbids_eval = true;
}

static JSValue JS_PRINTF_FORMAT_ATTR(2, 3) throw_eval_error(JSContext *ctx, const char *text, ...) {
  va_list values;
  va_start(values, text);
  JSValue thrown = JS_ThrowError(ctx, JS_EVAL_ERROR, text, values);
  va_end(values);
  return thrown;
}

static JSValue JS_EvalObject(JSContext *ctx, JSValueConst this_obj, JSValueConst val, int flags,
                             int scope_idx) {
  if (ctx->forbids_eval && JS_IsString(val))
    return throw_eval_error(ctx, "Code generation from strings disallowed for this context");
  return upstream_JS_EvalObject(ctx, this_obj, val, flags, scope_idx);
}

JSContext *engine_handler_realm(JSContext *ctx, JSValueConst handler) {
  const JSStackFrame *waiting = frame_resumed_by(handler);
  JSValueConst function = waiting != NULL ? waiting->cur_func : handler;
  while (JS_GetClassID(function) == JS_CLASS_BOUND_FUNCTION)
    function = JS_VALUE_GET_OBJ(function)->u.bound_function->func_obj;
  // A revoked proxy would throw.
  return JS_IsProxy(function) ? ctx : JS_GetFunctionRealm(ctx, function);
}
