// Where an object keeps its stack, or null.
static JSValue *own_stack_slot(JSRuntime *rt, JSObject *object) {
  if (object->class_id == JS_CLASS_ERROR)
    return &object->u.object_data;
  JSProperty *slot = NULL;
  bool has_one = rt->stack_slot != JS_ATOM_NULL && find_own_property(&slot, object, rt->stack_slot);
  return has_one ? &slot->u.value : NULL;
}

// The accessors serve the nearest object in the receiver's chain that has a stack.
static JSObject *stack_holder(JSRuntime *rt, JSValueConst receiver) {
  JSObject *holder = JS_IsObject(receiver) ? JS_VALUE_GET_OBJ(receiver) : NULL;
  while (holder != NULL && own_stack_slot(rt, holder) == NULL)
    holder = holder->shape->proto;
  return holder;
}

static JSValue format_plainly(JSContext *ctx, JSValueConst error, JSValueConst sites) {
  JSValue heading = js_error_toString(ctx, error, 0, NULL);
  if (JS_IsException(heading))
    return heading;
  StringBuffer text;
  string_buffer_init(ctx, &text, 0);
  string_buffer_concat_value_free(&text, heading);
  put_stack(&text, sites);
  return string_buffer_end(&text);
}

// The value of Error.prepareStackTrace at the start, which programs may call from their own.
static JSValue prepare_stack_plainly(JSContext *ctx, JSValueConst self, int argc,
                                     JSValueConst *argv) {
  int64_t count;
  if (js_get_length64(ctx, &count, argv[1]) < 0)
    return JS_EXCEPTION;
  JSValue text = js_error_toString(ctx, argv[0], 0, NULL);
  for (int64_t i = 0; i < count && !JS_IsException(text); i++) {
    JSValue site = JS_GetPropertyInt64(ctx, argv[1], i);
    text = JS_ConcatString(ctx, text, JS_ConcatString3(ctx, "\n    at ", site, ""));
  }
  return text;
}

static JSValue find_preparer(JSContext *ctx, JSContext *realm) {
  JSAtom name = JS_NewAtom(ctx, "prepareStackTrace");
  JSValue preparer = JS_GetProperty(ctx, realm->error_ctor, name);
  JS_FreeAtom(ctx, name);
  bool is_plain = JS_IsCFunction(ctx, preparer, prepare_stack_plainly, 0);
  if (JS_IsException(preparer) || (JS_IsFunction(ctx, preparer) && !is_plain))
    return preparer;
  JS_FreeValue(ctx, preparer);
  // In Node, a realm without one of its own follows the main realm.
  JSContext *main_realm = list_entry(ctx->rt->context_list.next, JSContext, link);
  return realm != main_realm ? find_preparer(ctx, main_realm) : JS_UNDEFINED;
}

static JSValue format_stack(JSContext *ctx, JSValueConst error, JSValueConst sites) {
  JSRuntime *rt = ctx->rt;
  JSValue preparer = rt->is_preparing_stack ? JS_UNDEFINED : find_preparer(ctx, ctx);
  if (!JS_IsObject(preparer))
    return JS_IsException(preparer) ? preparer : format_plainly(ctx, error, sites);
  JSValue list = list_call_sites(ctx, sites), stack = JS_EXCEPTION;
  rt->is_preparing_stack = true;
  if (!JS_IsException(list))
    stack = JS_Call(ctx, preparer, ctx->error_ctor, 2, (JSValueConst[]){error, list});
  rt->is_preparing_stack = false;
  JS_FreeValue(ctx, list);
  JS_FreeValue(ctx, preparer);
  return stack;
}

// Only a whole stack has no prototype; a program may store one of the sites that it was given.
static bool is_unformatted(JSValueConst stack) {
  return JS_IsUninitialized(stack) || (JS_GetClassID(stack) == JS_CLASS_CALL_SITE &&
                                       JS_VALUE_GET_OBJ(stack)->shape->proto == NULL);
}

static JSValue get_stack(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv) {
  JSObject *holder = stack_holder(ctx->rt, self);
  JSValue stored = holder != NULL ? js_dup(*own_stack_slot(ctx->rt, holder)) : JS_UNDEFINED;
  if (!is_unformatted(stored))
    return stored;
  JSValue error = js_dup(JS_MKPTR(JS_TAG_OBJECT, holder));
  JSValue stack = format_stack(ctx, error, stored);
  // The slot may have moved meanwhile.
  if (!JS_IsException(stack))
    set_value(ctx, own_stack_slot(ctx->rt, holder), js_dup(stack));
  JS_FreeValue(ctx, error);
  JS_FreeValue(ctx, stored);
  return stack;
}

static JSValue assign_stack(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv) {
  JSObject *holder = stack_holder(ctx->rt, self);
  if (holder != NULL)
    set_value(ctx, own_stack_slot(ctx->rt, holder), js_dup(argc > 0 ? argv[0] : JS_UNDEFINED));
  return JS_UNDEFINED;
}

static int define_stack_property(JSContext *ctx, JSValueConst object) {
  JSCFunction *const code[] = {get_stack, assign_stack};
  for (int i = 0; i < 2; i++) {
    if (!JS_IsObject(ctx->stack_accessors[i]))
      ctx->stack_accessors[i] = JS_NewCFunction(ctx, code[i], "", i);
    if (JS_IsException(ctx->stack_accessors[i]))
      return -1;
  }
  return JS_DefineProperty(ctx, object, JS_ATOM_stack, JS_UNDEFINED, ctx->stack_accessors[0],
                           ctx->stack_accessors[1],
                           JS_PROP_HAS_GET | JS_PROP_HAS_SET | JS_PROP_HAS_CONFIGURABLE |
                               JS_PROP_HAS_ENUMERABLE | JS_PROP_CONFIGURABLE | JS_PROP_THROW);
}

static JSValue *add_stack_slot(JSContext *ctx, JSObject *object) {
  JSRuntime *rt = ctx->rt;
  if (rt->stack_slot == JS_ATOM_NULL) {
    JSValue symbol = JS_NewPrivateSymbol(ctx, "stack");
    if (JS_IsException(symbol))
      return NULL;
    rt->stack_slot = JS_ValueToAtom(ctx, symbol);
    JS_FreeValue(ctx, symbol);
  }
  JSProperty *slot = add_property(ctx, object, rt->stack_slot, JS_PROP_WRITABLE);
  if (slot == NULL)
    return NULL;
  slot->u.value = JS_UNDEFINED;
  return &slot->u.value;
}

static int set_stack(JSContext *ctx, JSValueConst object, JSValue stack) {
  JSValue *slot = NULL;
  if (JS_IsProxy(object))
    JS_ThrowTypeError(ctx, "invalid_argument");
  else if (define_stack_property(ctx, object) >= 0 &&
           (slot = own_stack_slot(ctx->rt, JS_VALUE_GET_OBJ(object))) == NULL)
    slot = add_stack_slot(ctx, JS_VALUE_GET_OBJ(object));
  if (slot == NULL) {
    JS_FreeValue(ctx, stack);
    return -1;
  }
  set_value(ctx, slot, stack);
  return 0;
}

// Negative if there is to be no stack at all.
static int stack_trace_limit(JSContext *ctx) {
  JSAtom name = JS_NewAtom(ctx, "stackTraceLimit");
  JSValueConst value = peek_property(ctx->error_ctor, name);
  JS_FreeAtom(ctx, name);
  int limit = -1;
  if (JS_IsNumber(value))
    JS_ToInt32Clamp(ctx, &limit, value, 0, INT32_MAX, 0);
  return limit;
}

static const JSStackFrame *frame_below(const JSStackFrame *frame, JSValueConst function) {
  while (frame != NULL && JS_VALUE_GET_PTR(frame->cur_func) != JS_VALUE_GET_PTR(function))
    frame = frame->prev_frame;
  return frame != NULL ? frame->prev_frame : NULL;
}

static stack_builder begin_stack(JSContext *ctx, int limit) {
  return (stack_builder){JS_NewObjectProtoClass(ctx, JS_NULL, JS_CLASS_CALL_SITE), limit};
}

static void add_frames(JSContext *ctx, stack_builder *builder, const JSStackFrame *frame) {
  for (; frame != NULL && !is_full(builder); frame = frame->prev_frame)
    add_frame(ctx, builder, frame, false);
}

static int capture_stack(JSContext *ctx, JSValueConst object, JSValueConst native, JSValueConst cut,
                         const call_site *first) {
  int limit = stack_trace_limit(ctx);
  if (limit < 0)
    return set_stack(ctx, object, JS_UNDEFINED);
  stack_builder builder = begin_stack(ctx, limit);
  if (JS_IsException(builder.object))
    return -1;
  call_site *site = first != NULL ? add_site(ctx, &builder) : NULL;
  if (site != NULL) {
    *site = *first;
    JS_DupAtom(ctx, site->script);
  }
  // A bound function or a proxy never has a frame.
  bool can_cut = JS_GetFunctionBytecode(cut) != NULL || JS_GetClassID(cut) == JS_CLASS_C_FUNCTION;
  JSValueConst last_hidden = can_cut ? cut : native;
  const JSStackFrame *top = ctx->rt->current_stack_frame;
  add_frames(ctx, &builder, JS_IsObject(last_hidden) ? frame_below(top, last_hidden) : top);
  add_async_callers(ctx, &builder);
  return set_stack(ctx, object, builder.object);
}

static bool can_store_error_stack(JSValueConst obj) {
  return JS_IsError(obj) && JS_IsUninitialized(JS_VALUE_GET_OBJ(obj)->u.object_data);
}

// For the engine's own errors. `filename` and what follows it are the place of a syntax error.
static void build_backtrace(JSContext *ctx, JSValueConst error_val, JSValueConst filter_func,
                            const char *filename, int line_num, int col_num, int backtrace_flags) {
  JSRuntime *rt = ctx->rt;
  if (!JS_IsObject(error_val) || rt->in_build_stack_trace)
    return;
  // The error is often the pending exception, which a failure here must not replace.
  rt->in_build_stack_trace = true;
  JSValue pending = JS_GetException(ctx);
  call_site place = {JS_UNDEFINED, JS_UNDEFINED, .line = line_num, .column = col_num};
  place.script = filename != NULL ? JS_NewAtom(ctx, filename) : JS_ATOM_NULL;
  capture_stack(ctx, error_val, JS_UNDEFINED, JS_UNDEFINED, filename != NULL ? &place : NULL);
  JS_FreeAtom(ctx, place.script);
  JS_Throw(ctx, pending);
  rt->in_build_stack_trace = false;
}

static bool visit_frame(JSContext *ctx, const JSStackFrame *frame, engine_frame_visitor *visit,
                        void *data) {
  if (is_hidden(frame->cur_func))
    return true;
  const JSFunctionBytecode *code = JS_GetFunctionBytecode(frame->cur_func);
  call_site site = {.function = frame->cur_func,
                    .receiver = JS_UNDEFINED,
                    .script = code != NULL ? code->filename : JS_ATOM_NULL,
                    .pc = code != NULL ? pc_of(frame) : 0};
  site_place place = locate_site(ctx, &site);
  JSValue name = function_name_of(ctx, &site);
  const char *text = JS_IsString(name) ? JS_ToCString(ctx, name) : NULL;
  bool goes_on = visit(&(engine_frame){text != NULL ? text : "", place.file, place.file_length,
                                       place.line, place.column},
                       data);
  JS_FreeCString(ctx, text);
  JS_FreeValue(ctx, name);
  JS_FreeCString(ctx, place.script);
  return goes_on;
}

void engine_visit_stack(JSContext *ctx, JSValueConst continuation, engine_frame_visitor *visit,
                        void *data) {
  const JSStackFrame *waiting = frame_resumed_by(continuation);
  if (waiting != NULL && !visit_frame(ctx, waiting, visit, data))
    return;
  for (const JSStackFrame *frame = ctx->rt->current_stack_frame;
       frame != NULL && visit_frame(ctx, frame, visit, data);)
    frame = frame->prev_frame;
}

bool engine_stack_is_empty(JSRuntime *engine) {
  return engine->current_stack_frame == NULL;
}
