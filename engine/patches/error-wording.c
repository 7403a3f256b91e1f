// The second of a pair takes the arguments of the first, or fewer.
static const char *const wordings[][2] = {
    {"invalid array length", "Invalid array length"},
    {"Date value is NaN", "Invalid time value"},
    {"circular reference", "Converting circular structure to JSON"},
    {"%s is not initialized", "Cannot access '%s' before initialization"},
    {"cannot read property '%s' of undefined",
     "Cannot read properties of undefined (reading '%s')"},
    {"cannot read property '%s' of null", "Cannot read properties of null (reading '%s')"},
    {"cannot set property '%s' of undefined", "Cannot set properties of undefined (setting '%s')"},
    {"cannot set property '%s' of null", "Cannot set properties of null (setting '%s')"},
    {"cannot convert to object", "Cannot convert undefined or null to object"},
    {"cannot convert symbol to string", "Cannot convert a Symbol value to a string"},
    {"cannot convert symbol to number", "Cannot convert a Symbol value to a number"},
    {"toPrimitive", "Cannot convert object to primitive value"},
    {"cannot convert BigInt to number", "Cannot convert a BigInt value to a number"},
    {"bigint argument with unary +", "Cannot convert a BigInt value to a number"},
    {"BigInt operands are forbidden for >>>",
     "BigInts have no unsigned right shift, use >> instead"},
    {"BigInt division by zero", "Division by zero"},
    {"empty array", "Reduce of empty array with no initial value"},
    {"circular prototype chain", "Cyclic __proto__ value"},
    {"cannot invoke a running generator", "Generator is already running"},
    {"'this' can be initialized only once", "Super constructor may only be called once"},
    {"derived class constructor must return an object or undefined",
     "Derived constructors may only return object or undefined"},
};

static const char *v8_wording(const char *format) {
  for (size_t i = 0; i < countof(wordings); i++) {
    if (strcmp(format, wordings[i][0]) == 0)
      return wordings[i][1];
  }
  return v8_syntax_wording(format);
}

static description JS_PRINTF_FORMAT_ATTR(1, 2) describe_as(const char *format, ...) {
  description result;
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(result.text, sizeof result.text, format, arguments);
  va_end(arguments);
  return result;
}

static description describe_key(JSContext *ctx, JSAtom key) {
  description name;
  const char *text = JS_AtomGetStr(ctx, name.text, sizeof name.text, key);
  return describe_as(JS_AtomGetKind(ctx, key) == JS_ATOM_KIND_SYMBOL ? "Symbol(%s)" : "%s", text);
}

static description describe_primitive(JSContext *ctx, JSValueConst value) {
  assert(!JS_IsObject(value));
  if (JS_IsSymbol(value))
    return describe_key(ctx, js_symbol_to_atom(ctx, value));
  const char *text = JS_ToCString(ctx, value);
  description result = describe_as("%s", text != NULL ? text : "");
  JS_FreeCString(ctx, text);
  return result;
}

// Empty if the function has no name.
static description describe_name(JSContext *ctx, JSValueConst function) {
  JSValueConst name = peek_property(function, JS_ATOM_name);
  return JS_IsString(name) ? describe_primitive(ctx, name) : (description){""};
}

static description describe_object(JSContext *ctx, JSValueConst object) {
  const JSFunctionBytecode *code = JS_GetFunctionBytecode(object);
  if (code != NULL && code->source != NULL)
    return describe_as("%.*s", min_int(code->source_len, sizeof(description)), code->source);
  if (JS_IsFunction(ctx, object))
    return describe_as("function %s() { [native code] }", describe_name(ctx, object).text);
  if (JS_IsArray(object))
    return (description){"[object Array]"};
  description name = describe_name(ctx, peek_property(object, JS_ATOM_constructor));
  return name.text[0] != '\0' ? describe_as("#<%s>", name.text) : (description){"[object Object]"};
}

static description describe_type(JSContext *ctx, JSValueConst value) {
  return describe_key(ctx, js_operator_typeof(ctx, unsafe_unconst(value)));
}

static description describe_value(JSContext *ctx, JSValueConst value, description_style style) {
  if (style == PLAINLY)
    return JS_IsObject(value) ? describe_object(ctx, value) : describe_primitive(ctx, value);
  description type = describe_type(ctx, value);
  if (!JS_IsString(value) && !JS_IsNumber(value) && !JS_IsBool(value) && !JS_IsNull(value))
    return type;
  return describe_as(JS_IsString(value) ? "%s \"%s\"" : "%s %s", type.text,
                     describe_primitive(ctx, value).text);
}

static JSValue throw_about(JSContext *ctx, const char *format, JSValueConst value,
                           description_style style) {
  return JS_ThrowTypeError(ctx, format, describe_value(ctx, value, style).text);
}

static JSValue throw_not_iterable(JSContext *ctx, JSValueConst value) {
  return throw_about(ctx, "%s is not iterable (cannot read property Symbol(Symbol.iterator))",
                     value, WITH_TYPE);
}

static JSValue throw_no_private_member(JSContext *ctx, JSValueConst object, JSValueConst name,
                                       bool is_write) {
  description member = describe_value(ctx, name, PLAINLY);
  if (JS_IsUndefined(object) || JS_IsNull(object))
    return JS_ThrowTypeError(ctx, "Cannot %s properties of %s (%s '%s')", is_write ? "set" : "read",
                             describe_primitive(ctx, object).text, is_write ? "setting" : "reading",
                             member.text);
  return JS_ThrowTypeError(
      ctx, "Cannot %s private member %s %s an object whose class did not declare it",
      is_write ? "write" : "read", member.text, is_write ? "to" : "from");
}

static JSValue throw_needs_new(JSContext *ctx, JSValueConst constructor) {
  description name = describe_name(ctx, constructor);
  if (js_same_value(ctx, constructor, ctx->promise_ctor))
    return JS_ThrowTypeError(ctx, "Promise constructor cannot be invoked without 'new'");
  if (JS_GetFunctionBytecode(constructor) == NULL)
    return JS_ThrowTypeError(ctx, "Constructor %s requires 'new'", name.text);
  return JS_ThrowTypeError(ctx, "Class constructor%s%s cannot be invoked without 'new'",
                           name.text[0] != '\0' ? " " : "s", name.text);
}

static JSValue throw_wrong_receiver(JSContext *ctx, JSValueConst private_method) {
  JSValueConst home = JS_MKPTR(JS_TAG_OBJECT, JS_VALUE_GET_OBJ(private_method)->u.func.home_object);
  bool is_static = JS_IsFunction(ctx, home);
  description name =
      describe_name(ctx, is_static ? home : peek_property(home, JS_ATOM_constructor));
  return JS_ThrowTypeError(ctx, "Receiver must be %sclass %s", is_static ? "" : "an instance of ",
                           name.text[0] != '\0' ? name.text : "anonymous");
}

static JSValue throw_cannot_search(JSContext *ctx, JSValueConst key, JSValueConst value) {
  return JS_ThrowTypeError(ctx, "Cannot use 'in' operator to search for '%s' in %s",
                           describe_value(ctx, key, PLAINLY).text,
                           describe_value(ctx, value, PLAINLY).text);
}

static JSValue JS_ThrowTypeErrorNotAConstructor(JSContext *ctx, JSValueConst func_obj) {
  description name = describe_name(ctx, func_obj);
  if (!JS_IsFunction(ctx, func_obj) || name.text[0] == '\0')
    name = describe_value(ctx, func_obj, PLAINLY);
  return JS_ThrowTypeError(ctx, "%s is not a constructor", name.text);
}

static JSValue JS_ThrowReferenceErrorUninitialized(JSContext *ctx, JSAtom name) {
  if (name != JS_ATOM_this)
    return upstream_JS_ThrowReferenceErrorUninitialized(ctx, name);
  return JS_ThrowReferenceError(ctx, "Must call super constructor in derived class before "
                                     "accessing 'this' or returning from derived constructor");
}

static bool refusal_throws(JSContext *ctx, int flags) {
  return (flags & JS_PROP_THROW) != 0 ||
         ((flags & JS_PROP_THROW_STRICT) != 0 && is_strict_mode(ctx));
}

static int refuse(JSContext *ctx, int flags, const char *format, JSAtom key, JSValueConst object) {
  if (!refusal_throws(ctx, flags))
    return false;
  JS_ThrowTypeError(ctx, format, describe_key(ctx, key).text,
                    describe_value(ctx, object, PLAINLY).text);
  return -1;
}

static int refuse_with_type(JSContext *ctx, int flags, const char *format, JSAtom key,
                            JSValueConst value) {
  if (!refusal_throws(ctx, flags))
    return false;
  JS_ThrowTypeError(ctx, format, describe_key(ctx, key).text, describe_type(ctx, value).text,
                    describe_value(ctx, value, PLAINLY).text);
  return -1;
}

static int refuse_read_only(JSContext *ctx, int flags, JSAtom key, JSValueConst object) {
  return refuse_with_type(ctx, flags, "Cannot assign to read only property '%s' of %s '%s'", key,
                          object);
}

static int refuse_on_primitive(JSContext *ctx, int flags, JSAtom key, JSValueConst primitive) {
  return refuse_with_type(ctx, flags, "Cannot create property '%s' on %s '%s'", key, primitive);
}

static int refuse_constant(JSContext *ctx) {
  JS_ThrowTypeError(ctx, "Assignment to constant variable.");
  return -1;
}

static int call_setter_of(JSContext *ctx, JSAtom key, JSObject *setter, JSValueConst object,
                          JSValue value, int flags) {
  if (setter != NULL)
    return call_setter(ctx, setter, object, value, flags);
  JS_FreeValue(ctx, value);
  return refuse(ctx, flags, "Cannot set property %s of %s which has only a getter", key, object);
}
