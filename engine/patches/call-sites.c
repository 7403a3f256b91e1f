static void js_callsite_finalizer(JSRuntime *rt, JSValueConst object) {
  call_stack *stack = JS_GetOpaque(object, JS_CLASS_CALL_SITE);
  for (int i = 0; stack != NULL && i < stack->count; i++) {
    JS_FreeValueRT(rt, stack->sites[i].function);
    JS_FreeValueRT(rt, stack->sites[i].receiver);
    JS_FreeAtomRT(rt, stack->sites[i].script);
  }
  js_free_rt(rt, stack);
}

static void js_callsite_mark(JSRuntime *rt, JSValueConst object, JS_MarkFunc *mark) {
  const call_stack *stack = JS_GetOpaque(object, JS_CLASS_CALL_SITE);
  for (int i = 0; stack != NULL && i < stack->count; i++) {
    JS_MarkValue(rt, stack->sites[i].function, mark);
    JS_MarkValue(rt, stack->sites[i].receiver, mark);
  }
}

static bool is_full(const stack_builder *builder) {
  const call_stack *stack = JS_GetOpaque(builder->object, JS_CLASS_CALL_SITE);
  return (stack != NULL ? stack->count : 0) >= builder->limit;
}

// An exception may be pending, so a lack of memory only shortens the stack.
static call_site *add_site(JSContext *ctx, stack_builder *builder) {
  call_stack *stack = JS_GetOpaque(builder->object, JS_CLASS_CALL_SITE);
  int count = stack != NULL ? stack->count : 0;
  if (is_full(builder) || !JS_IsObject(builder->object))
    return NULL;
  if (stack == NULL || count == stack->capacity) {
    int capacity = min_int(builder->limit, 2 * count + 10);
    stack = js_realloc_rt(ctx->rt, stack, sizeof *stack + capacity * sizeof(call_site));
    if (stack == NULL)
      return NULL;
    stack->capacity = capacity;
    JS_SetOpaqueInternal(builder->object, stack);
  }
  stack->count = count + 1;
  stack->sites[count] = (call_site){.function = JS_UNDEFINED, .receiver = JS_UNDEFINED};
  return &stack->sites[count];
}

static JSValueConst peek_property(JSValueConst object, JSAtom name) {
  for (JSObject *holder = JS_IsObject(object) ? JS_VALUE_GET_OBJ(object) : NULL; holder != NULL;
       holder = holder->shape->proto) {
    JSProperty *slot;
    const JSShapeProperty *property = find_own_property(&slot, holder, name);
    if (property != NULL)
      return (property->flags & JS_PROP_TMASK) == JS_PROP_NORMAL ? slot->u.value : JS_UNDEFINED;
  }
  return JS_UNDEFINED;
}

static bool is_named(JSValueConst name) {
  return JS_VALUE_GET_TAG(name) == JS_TAG_STRING && JS_VALUE_GET_STRING(name)->len > 0;
}

// V8 shows no frame for these, and packages count frames to find their callers.
static bool is_hidden(JSValueConst function) {
  const JSObject *object = JS_VALUE_GET_OBJ(function);
  if (js_class_has_bytecode(object->class_id))
    return false;
  if (object->class_id != JS_CLASS_C_FUNCTION)
    return !is_named(peek_property(function, JS_ATOM_name));
  JSCFunctionType code = object->u.cfunc.c_function;
  return code.generic == js_function_call || code.generic_magic == js_function_apply ||
         code.generic == js_reflect_apply || code.generic == js_reflect_construct ||
         code.generic == js_global_eval || !is_named(peek_property(function, JS_ATOM_name));
}

// The frame holds the address that follows its call, or none before its first.
static uint32_t pc_of(const JSStackFrame *frame) {
  const uint8_t *start = JS_GetFunctionBytecode(frame->cur_func)->byte_code_buf;
  return frame->cur_pc != NULL && frame->cur_pc > start ? frame->cur_pc - start - 1 : 0;
}

static void add_frame(JSContext *ctx, stack_builder *builder, const JSStackFrame *frame,
                      bool is_async) {
  call_site *site = is_hidden(frame->cur_func) ? NULL : add_site(ctx, builder);
  if (site == NULL)
    return;
  site->function = js_dup(frame->cur_func);
  site->receiver = frame->is_constructor ? JS_UNDEFINED : js_dup(frame->receiver);
  site->is_constructor = frame->is_constructor;
  site->is_async = is_async;
  const JSFunctionBytecode *code = JS_GetFunctionBytecode(frame->cur_func);
  if (code == NULL)
    return;
  site->script = JS_DupAtom(ctx, code->filename);
  site->pc = pc_of(frame);
}

// Where a site is, with its script's name taken apart.
typedef struct {
  const char *script; // owns the text that the next two point into; null for a native function
  const char *file;
  int file_length;
  const char *eval_origin; // null unless the code came from eval or Function
  int eval_origin_length;
  const char *source_url; // null unless such code names itself
  int line, column;
} site_place;

static site_place locate_at(JSContext *ctx, JSAtom script, int line, int column) {
  site_place place = {.line = line, .column = column};
  if (script == JS_ATOM_NULL || (place.script = JS_AtomToCString(ctx, script)) == NULL)
    return place;
  place.eval_origin = eval_origin_in(place.script);
  place.file = place.script;
  if (place.eval_origin != NULL) {
    place.source_url = source_url_in(place.eval_origin, &place.eval_origin_length);
    place.file = place.source_url != NULL ? place.source_url : "<anonymous>";
  }
  const char *mark = strchrnul(place.file, ENGINE_OFFSET_MARK);
  place.file_length = mark - place.file;
  if (*mark != '\0') {
    char *comma;
    place.line += strtol(mark + 1, &comma, 10);
    if (line == 1 && *comma == ',')
      place.column += strtol(comma + 1, NULL, 10);
  }
  return place;
}

static site_place locate_site(JSContext *ctx, const call_site *site) {
  JSFunctionBytecode *code = JS_GetFunctionBytecode(site->function);
  int line = site->line, column = site->column;
  if (code != NULL)
    line = find_line_num(ctx, code, site->pc, &column);
  return locate_at(ctx, site->script, line, column);
}

// As the result of `new Function` has.
static bool has_made_up_name(JSContext *ctx, const JSFunctionBytecode *code) {
  char name[ATOM_GET_STR_BUF_SIZE];
  return code != NULL &&
         strcmp(JS_AtomGetStr(ctx, name, sizeof name, code->func_name), "anonymous") == 0;
}

// The next few give a string, or null.

static JSValue function_name_of(JSContext *ctx, const call_site *site) {
  if (site->combinator != NULL)
    return JS_NewString(ctx, site->combinator);
  const JSFunctionBytecode *code = JS_GetFunctionBytecode(site->function);
  JSValueConst name = peek_property(site->function, JS_ATOM_name);
  bool is_script = code != NULL && code->func_name == JS_ATOM__eval_;
  bool is_nameless = is_script || !is_named(name);
  if (is_nameless && code != NULL && code->inferred_name != JS_ATOM_NULL)
    return JS_AtomToString(ctx, code->inferred_name);
  site_place place = locate_at(ctx, site->script, 0, 0);
  bool is_evaluated = place.eval_origin != NULL;
  JS_FreeCString(ctx, place.script);
  if (is_evaluated && (is_nameless || has_made_up_name(ctx, code)))
    return JS_AtomToString(ctx, JS_ATOM_eval);
  return is_nameless ? JS_NULL : js_dup(name);
}

static bool is_top_level(JSContext *ctx, const call_site *site) {
  const JSFunctionBytecode *code = JS_GetFunctionBytecode(site->function);
  JSValueConst global = (code != NULL ? code->realm : ctx)->global_obj;
  return site->combinator == NULL &&
         (JS_IsUndefined(site->receiver) || JS_IsNull(site->receiver) ||
          js_same_value(ctx, site->receiver, global)) &&
         !site->is_constructor;
}

static bool is_method_call(JSContext *ctx, const call_site *site) {
  return !site->is_constructor && !is_top_level(ctx, site);
}

// The receiver, or the prototype of a primitive one.
static JSObject *holder_of(JSContext *ctx, const call_site *site) {
  JSValueConst holder =
      JS_IsObject(site->receiver) ? site->receiver : JS_GetPrototypePrimitive(ctx, site->receiver);
  return JS_IsObject(holder) ? JS_VALUE_GET_OBJ(holder) : NULL;
}

// The tags of built-in objects are made when they are first read.
static JSValueConst own_tag_of(JSContext *ctx, JSObject *holder) {
  JSProperty *slot;
  JSShapeProperty *property = find_own_property(&slot, holder, JS_ATOM_Symbol_toStringTag);
  if (property == NULL ||
      ((property->flags & JS_PROP_TMASK) == JS_PROP_AUTOINIT &&
       js_autoinit_get_id(slot) == JS_AUTOINIT_ID_PROP &&
       JS_AutoInitProperty(ctx, holder, JS_ATOM_Symbol_toStringTag, slot, property) < 0))
    return JS_UNDEFINED;
  return peek_property(JS_MKPTR(JS_TAG_OBJECT, holder), JS_ATOM_Symbol_toStringTag);
}

static JSValue type_name_of(JSContext *ctx, const call_site *site) {
  if (!is_method_call(ctx, site))
    return JS_NULL;
  if (site->combinator != NULL)
    return JS_AtomToString(ctx, JS_ATOM_Promise);
  if (JS_IsProxy(site->receiver))
    return JS_AtomToString(ctx, JS_ATOM_Proxy);
  JSValueConst own_name = peek_property(site->receiver, JS_ATOM_name);
  if (JS_IsFunction(ctx, site->receiver) && is_named(own_name))
    return js_dup(own_name);
  // The nearest of a constructor's name and a tag decides.
  for (JSObject *holder = holder_of(ctx, site); holder != NULL; holder = holder->shape->proto) {
    JSValueConst object = JS_MKPTR(JS_TAG_OBJECT, holder), name = own_tag_of(ctx, holder);
    if (!is_named(name) && find_own_property1(holder, JS_ATOM_constructor) != NULL)
      name = peek_property(peek_property(object, JS_ATOM_constructor), JS_ATOM_name);
    if (is_named(name))
      return js_dup(name);
  }
  return JS_AtomToString(ctx, JS_ATOM_Object);
}

static bool holds_function(const JSObject *holder, int index, JSValueConst function) {
  const JSProperty *slot = &holder->prop[index];
  void *wanted = JS_VALUE_GET_PTR(function);
  switch (get_shape_prop(holder->shape)[index].flags & JS_PROP_TMASK) {
  case JS_PROP_NORMAL:
    return JS_IsObject(slot->u.value) && JS_VALUE_GET_PTR(slot->u.value) == wanted;
  case JS_PROP_GETSET: return slot->u.getset.getter == wanted || slot->u.getset.setter == wanted;
  default: return false;
  }
}

enum {
  MAX_SEARCHED_PROPERTIES = 1000 // of one object: a receiver may be a table of any size
};

// The property through which the function was called: its own name if that fits, or else the one
// property that holds it.
static JSValue method_name_of(JSContext *ctx, const call_site *site) {
  if (!is_method_call(ctx, site) || !JS_IsObject(site->function))
    return JS_NULL;
  JSValueConst own_name = peek_property(site->function, JS_ATOM_name);
  JSAtom found = JS_ATOM_NULL;
  bool is_ambiguous = false;
  for (JSObject *holder = holder_of(ctx, site); holder != NULL; holder = holder->shape->proto) {
    for (int i = 0; i < min_int(holder->shape->prop_count, MAX_SEARCHED_PROPERTIES); i++) {
      JSAtom key = get_shape_prop(holder->shape)[i].atom;
      if (key == JS_ATOM_NULL || !holds_function(holder, i, site->function) ||
          JS_AtomGetKind(ctx, key) != JS_ATOM_KIND_STRING)
        continue;
      JSValue name = JS_AtomToString(ctx, key);
      if (js_same_value(ctx, name, own_name))
        return name;
      JS_FreeValue(ctx, name);
      is_ambiguous |= found != JS_ATOM_NULL && found != key;
      found = key;
    }
  }
  return found == JS_ATOM_NULL || is_ambiguous ? JS_NULL : JS_AtomToString(ctx, found);
}

static void put_utf8(StringBuffer *text, const char *bytes, size_t length) {
  string_buffer_concat_value_free(text, JS_NewStringLen(text->ctx, bytes, length));
}

static void put_name(StringBuffer *text, JSValueConst name) {
  if (JS_IsString(name))
    string_buffer_concat_value(text, name);
  else
    string_buffer_puts8(text, "<anonymous>");
}

static bool is_identifier(JSValueConst name) {
  JSString *string = JS_VALUE_GET_STRING(name);
  for (uint32_t i = 0; i < string->len; i++) {
    if (!lre_js_is_ident_next(string_get(string, i)))
      return false;
  }
  return true;
}

// As "get size" ends with "size".
static bool ends_with_word(JSValueConst name, JSValueConst word) {
  JSString *whole = JS_VALUE_GET_STRING(name), *end = JS_VALUE_GET_STRING(word);
  int start = (int)whole->len - (int)end->len;
  if (start < 0 || string_cmp(whole, end, start, 0, end->len) != 0)
    return false;
  return start == 0 || string_get(whole, start - 1) == ' ' || string_get(whole, start - 1) == '.';
}

static void put_method(StringBuffer *text, const call_site *site, JSValueConst name) {
  JSContext *ctx = text->ctx;
  JSValue type = type_name_of(ctx, site), method = method_name_of(ctx, site);
  bool has_name = JS_IsString(name);
  if (!has_name || (is_identifier(name) && !js_same_value(ctx, name, type))) {
    put_name(text, type);
    string_buffer_putc8(text, '.');
  }
  put_name(text, has_name ? name : method);
  if (has_name && JS_IsString(method) && !ends_with_word(name, method)) {
    string_buffer_puts8(text, " [as ");
    put_name(text, method);
    string_buffer_putc8(text, ']');
  }
  JS_FreeValue(ctx, type);
  JS_FreeValue(ctx, method);
}

static void put_place(StringBuffer *text, const call_site *site) {
  char numbers[32];
  site_place place = locate_site(text->ctx, site);
  if (site->combinator != NULL) {
    snprintf(numbers, sizeof numbers, "index %d", site->promise_index);
    string_buffer_puts8(text, numbers);
  } else if (place.script == NULL) {
    string_buffer_puts8(text, "<anonymous>");
  } else {
    if (place.eval_origin != NULL && place.source_url == NULL) {
      put_utf8(text, place.eval_origin, place.eval_origin_length);
      string_buffer_puts8(text, ", ");
    }
    put_utf8(text, place.file, place.file_length);
    snprintf(numbers, sizeof numbers, ":%d:%d", place.line, place.column);
    string_buffer_puts8(text, numbers);
  }
  JS_FreeCString(text->ctx, place.script);
}

static void put_site(StringBuffer *text, const call_site *site) {
  JSValue name = function_name_of(text->ctx, site);
  bool is_method = is_method_call(text->ctx, site);
  bool has_title = is_method || site->is_constructor || JS_IsString(name);
  string_buffer_puts8(text, site->is_async ? "async " : site->is_constructor ? "new " : "");
  if (is_method)
    put_method(text, site, name);
  else if (has_title)
    put_name(text, name);
  string_buffer_puts8(text, has_title ? " (" : "");
  put_place(text, site);
  string_buffer_puts8(text, has_title ? ")" : "");
  JS_FreeValue(text->ctx, name);
}

// Writes each site after a line break. Runs no JavaScript.
static void put_stack(StringBuffer *text, JSValueConst object) {
  const call_stack *stack = JS_GetOpaque(object, JS_CLASS_CALL_SITE);
  for (int i = 0; stack != NULL && i < stack->count; i++) {
    string_buffer_puts8(text, "\n    at ");
    put_site(text, &stack->sites[i]);
  }
}

static JSValue list_call_sites(JSContext *ctx, JSValueConst object) {
  const call_stack *stack = JS_GetOpaque(object, JS_CLASS_CALL_SITE);
  JSValue list = JS_NewArray(ctx);
  for (int i = 0; stack != NULL && i < stack->count && !JS_IsException(list); i++) {
    stack_builder builder = {JS_NewObjectClass(ctx, JS_CLASS_CALL_SITE), 1};
    call_site *copy = add_site(ctx, &builder);
    if (copy == NULL) {
      JS_FreeValue(ctx, builder.object);
      break;
    }
    *copy = stack->sites[i];
    js_dup(copy->function);
    js_dup(copy->receiver);
    JS_DupAtom(ctx, copy->script);
    if (JS_DefinePropertyValueUint32(ctx, list, i, builder.object, JS_PROP_C_W_E) < 0)
      set_value(ctx, &list, JS_EXCEPTION);
  }
  return list;
}

typedef enum {
  SITE_COLUMN,
  SITE_LINE,
  SITE_ENCLOSING_COLUMN,
  SITE_ENCLOSING_LINE,
  SITE_EVAL_ORIGIN,
  SITE_FILE,
  SITE_FILE_OR_URL,
  SITE_IS_EVAL,
  SITE_FUNCTION, // from here on, the place is not needed
  SITE_THIS,
  SITE_FUNCTION_NAME,
  SITE_METHOD_NAME,
  SITE_TYPE_NAME,
  SITE_POSITION,
  SITE_SCRIPT_HASH,
  SITE_PROMISE_INDEX,
  SITE_IS_ASYNC,
  SITE_IS_CONSTRUCTOR,
  SITE_IS_NATIVE,
  SITE_IS_PROMISE_ALL,
  SITE_IS_TOP_LEVEL,
  SITE_TEXT,
} site_question;

static JSValue describe_place(JSContext *ctx, const site_place *place, site_question question) {
  bool is_eval = place->eval_origin != NULL;
  if (question == SITE_IS_EVAL)
    return js_bool(is_eval);
  if (place->source_url != NULL && (question == SITE_EVAL_ORIGIN || question == SITE_FILE_OR_URL))
    return JS_NewString(ctx, place->source_url);
  if (question == SITE_EVAL_ORIGIN)
    return is_eval ? JS_NewString(ctx, place->eval_origin) : JS_UNDEFINED;
  if (place->script == NULL)
    return JS_NULL;
  if (question == SITE_FILE || question == SITE_FILE_OR_URL)
    return is_eval ? JS_UNDEFINED : JS_NewStringLen(ctx, place->file, place->file_length);
  return js_int32(question == SITE_LINE || question == SITE_ENCLOSING_LINE ? place->line
                                                                           : place->column);
}

static JSValue ask_place(JSContext *ctx, const call_site *site, site_question question) {
  const JSFunctionBytecode *code = JS_GetFunctionBytecode(site->function);
  bool is_of_function = question == SITE_ENCLOSING_LINE || question == SITE_ENCLOSING_COLUMN;
  site_place place = is_of_function && code != NULL
                         ? locate_at(ctx, site->script, code->line_num, code->col_num)
                         : locate_site(ctx, site);
  JSValue answer = describe_place(ctx, &place, question);
  JS_FreeCString(ctx, place.script);
  return answer;
}

static JSValue site_text(JSContext *ctx, const call_site *site) {
  StringBuffer text;
  string_buffer_init(ctx, &text, 0);
  put_site(&text, site);
  return string_buffer_end(&text);
}

static JSValue ask_site(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv,
                        int question) {
  const call_stack *stack = JS_GetOpaque2(ctx, self, JS_CLASS_CALL_SITE);
  if (stack == NULL)
    return JS_EXCEPTION;
  const call_site *site = &stack->sites[0];
  const JSFunctionBytecode *code = JS_GetFunctionBytecode(site->function);
  bool is_sloppy = code != NULL && !code->is_strict_mode; // strict code keeps these to itself
  switch (question) {
  case SITE_FUNCTION:
    return is_sloppy && code->func_name != JS_ATOM__eval_ ? js_dup(site->function) : JS_UNDEFINED;
  case SITE_THIS:
    if (!is_sloppy)
      return JS_UNDEFINED;
    return js_dup(is_top_level(ctx, site) ? code->realm->global_obj : site->receiver);
  case SITE_FUNCTION_NAME: return function_name_of(ctx, site);
  case SITE_METHOD_NAME: return method_name_of(ctx, site);
  case SITE_TYPE_NAME: return type_name_of(ctx, site);
  // The engine keeps neither offsets nor whole scripts. These are V8's answers when it has none.
  case SITE_POSITION: return js_int32(0);
  case SITE_SCRIPT_HASH: return js_empty_string(ctx->rt);
  case SITE_PROMISE_INDEX: return site->combinator ? js_int32(site->promise_index) : JS_NULL;
  case SITE_IS_ASYNC: return js_bool(site->is_async);
  case SITE_IS_CONSTRUCTOR: return js_bool(site->is_constructor);
  case SITE_IS_NATIVE:
    return JS_FALSE; // V8 means by this built-ins that were written in JavaScript
  case SITE_IS_PROMISE_ALL: return js_bool(site->combinator && !strcmp(site->combinator, "all"));
  case SITE_IS_TOP_LEVEL: return js_bool(is_top_level(ctx, site));
  case SITE_TEXT: return site_text(ctx, site);
  default: return ask_place(ctx, site, question);
  }
}

#define SITE_METHOD(name, question) JS_CFUNC_MAGIC_DEF(name, 0, ask_site, question)

static const JSCFunctionListEntry call_site_methods[] = {
    SITE_METHOD("getColumnNumber", SITE_COLUMN),
    SITE_METHOD("getEnclosingColumnNumber", SITE_ENCLOSING_COLUMN),
    SITE_METHOD("getEnclosingLineNumber", SITE_ENCLOSING_LINE),
    SITE_METHOD("getEvalOrigin", SITE_EVAL_ORIGIN),
    SITE_METHOD("getFileName", SITE_FILE),
    SITE_METHOD("getFunction", SITE_FUNCTION),
    SITE_METHOD("getFunctionName", SITE_FUNCTION_NAME),
    SITE_METHOD("getLineNumber", SITE_LINE),
    SITE_METHOD("getMethodName", SITE_METHOD_NAME),
    SITE_METHOD("getPosition", SITE_POSITION),
    SITE_METHOD("getPromiseIndex", SITE_PROMISE_INDEX),
    SITE_METHOD("getScriptHash", SITE_SCRIPT_HASH),
    SITE_METHOD("getScriptNameOrSourceURL", SITE_FILE_OR_URL),
    SITE_METHOD("getThis", SITE_THIS),
    SITE_METHOD("getTypeName", SITE_TYPE_NAME),
    SITE_METHOD("isAsync", SITE_IS_ASYNC),
    SITE_METHOD("isConstructor", SITE_IS_CONSTRUCTOR),
    SITE_METHOD("isEval", SITE_IS_EVAL),
    SITE_METHOD("isNative", SITE_IS_NATIVE),
    SITE_METHOD("isPromiseAll", SITE_IS_PROMISE_ALL),
    SITE_METHOD("isToplevel", SITE_IS_TOP_LEVEL),
    SITE_METHOD("toString", SITE_TEXT),
};
