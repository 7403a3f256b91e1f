// A toJSON method can stringify an enclosing object afresh, so the mark alone proves no cycle.
static int js_json_to_str(JSContext *ctx, JSONStringifyContext *writer, JSValueConst holder,
                          JSValue value, JSValueConst indent) {
  if (!JS_IsObject(value))
    return upstream_js_json_to_str(ctx, writer, holder, value, indent);
  JSObject *object = JS_VALUE_GET_OBJ(value);
  bool was_marked = writer->may_be_cycle = object->tmp_mark;
  object->tmp_mark = true;
  int status = upstream_js_json_to_str(ctx, writer, holder, js_dup(value), indent);
  object->tmp_mark = was_marked;
  JS_FreeValue(ctx, value);
  return status;
}
