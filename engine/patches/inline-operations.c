// Each of these does what the function that it stands in for does, and leaves rare cases to it.

IN_LINE void release_inline(JSRuntime *rt, JSValue value) {
  if (JS_VALUE_HAS_REF_COUNT(value) && unlikely(--JS_REF_COUNT(JS_VALUE_GET_PTR(value)) <= 0))
    js_free_value_rt(rt, value);
}

// Copies by halves: one wide load would stall on the two narrow stores that wrote the value.
IN_LINE void assign_inline(JSRuntime *rt, JSValue *slot, JSValue value) {
  JSValue previous = *slot;
  slot->u = value.u;
  slot->tag = value.tag;
  release_inline(rt, previous);
}

IN_LINE int to_bool_inline(JSContext *ctx, JSValue value) {
  if (JS_VALUE_GET_TAG(value) != JS_TAG_OBJECT)
    return JS_ToBoolFree(ctx, value);
  bool is_true = !JS_VALUE_GET_OBJ(value)->is_HTMLDDA;
  release_inline(ctx->rt, value);
  return is_true;
}

IN_LINE JSValue atom_to_value_inline(JSContext *ctx, JSAtom atom) {
  if (unlikely(atom & JS_ATOM_TAG_INT))
    return JS_AtomToValue(ctx, atom);
  JSAtomStruct *text = ctx->rt->atom_array[atom];
  JS_REF_COUNT(text)++;
  return JS_MKPTR(text->atom_type == JS_ATOM_TYPE_STRING ? JS_TAG_STRING : JS_TAG_SYMBOL, text);
}

IN_LINE bool is_nullish_tag(int tag) {
  return tag == JS_TAG_UNDEFINED || tag == JS_TAG_NULL;
}

// Replaces the two operands under `top` with the result.
IN_LINE int finish_comparison(JSRuntime *rt, JSValue *top, bool result) {
  release_inline(rt, top[-1]);
  assign_inline(rt, &top[-2], JS_MKVAL(JS_TAG_BOOL, result));
  return 0;
}

IN_LINE int strict_equal_inline(JSContext *ctx, JSValue *top, bool is_negated) {
  int left_tag = JS_VALUE_GET_TAG(top[-2]), right_tag = JS_VALUE_GET_TAG(top[-1]);
  bool is_equal;
  if (is_nullish_tag(right_tag) || is_nullish_tag(left_tag)) {
    is_equal = left_tag == right_tag;
  } else if (right_tag == JS_TAG_OBJECT) {
    is_equal = left_tag == right_tag && JS_VALUE_GET_PTR(top[-2]) == JS_VALUE_GET_PTR(top[-1]);
  } else if (left_tag == JS_TAG_STRING && right_tag == JS_TAG_STRING) {
    JSString *left = JS_VALUE_GET_STRING(top[-2]), *right = JS_VALUE_GET_STRING(top[-1]);
    is_equal = left == right || (left->len == right->len && js_string_eq(left, right));
  } else {
    return js_strict_eq_slow(ctx, top, is_negated);
  }
  return finish_comparison(ctx->rt, top, is_equal != is_negated);
}

IN_LINE int loose_equal_inline(JSContext *ctx, JSValue *top, bool is_negated) {
  if (!is_nullish_tag(JS_VALUE_GET_TAG(top[-1])))
    return js_eq_slow(ctx, top, is_negated);
  int tag = JS_VALUE_GET_TAG(top[-2]);
  bool is_equal =
      tag == JS_TAG_OBJECT ? JS_VALUE_GET_OBJ(top[-2])->is_HTMLDDA : is_nullish_tag(tag);
  return finish_comparison(ctx->rt, top, is_equal != is_negated);
}

// A native function needs no frame of the interpreter's.
IN_LINE JSValue call_inline(JSContext *ctx, JSValueConst callee, JSValueConst receiver,
                            JSValueConst new_target, int argc, JSValueConst *argv, int flags) {
  if (JS_VALUE_GET_TAG(callee) == JS_TAG_OBJECT &&
      JS_VALUE_GET_OBJ(callee)->class_id == JS_CLASS_C_FUNCTION)
    return ctx->rt->class_array[JS_CLASS_C_FUNCTION].call(ctx, callee, receiver, argc, argv, flags);
  return JS_CallInternal(ctx, callee, receiver, new_target, argc, argv, flags);
}

IN_LINE JSValue get_property_inline(JSContext *ctx, JSValueConst start, JSAtom name,
                                    JSValueConst receiver, bool must_exist) {
  if (JS_VALUE_GET_TAG(start) == JS_TAG_STRING && name == JS_ATOM_length)
    return js_int32(JS_VALUE_GET_STRING(start)->len);
  return JS_GetPropertyInternal(ctx, start, name, receiver, must_exist);
}
