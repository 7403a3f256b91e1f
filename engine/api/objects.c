// The insides of built-in objects.

bool engine_get_bytes(JSValueConst value, engine_bytes *bytes) {
  JSClassID id = JS_GetClassID(value);
  bool is_view = is_typed_array(id) || id == JS_CLASS_DATAVIEW;
  if (!is_view && id != JS_CLASS_ARRAY_BUFFER && id != JS_CLASS_SHARED_ARRAY_BUFFER)
    return false;
  JSObject *object = JS_VALUE_GET_OBJ(value);
  const JSTypedArray *view = is_view ? object->u.typed_array : NULL;
  JSObject *owner = is_view ? view->buffer : object;
  const JSArrayBuffer *buffer = owner->u.array_buffer;
  *bytes = (engine_bytes){JS_MKPTR(JS_TAG_OBJECT, owner), NULL, 0};

  size_t available = buffer->byte_length, offset = is_view ? view->offset : 0;
  if (offset >= available)
    return true;
  size_t length = is_view && !view->track_rab ? view->length : available - offset;
  if (length <= available - offset) {
    bytes->data = buffer->data + offset;
    bytes->length = length;
  }
  return true;
}

bool engine_get_iterator(JSValueConst value, engine_iterator *iterator) {
  JSClassID id = JS_GetClassID(value);
  if (id != JS_CLASS_MAP_ITERATOR && id != JS_CLASS_SET_ITERATOR)
    return false;
  const JSMapIteratorData *data = JS_GetOpaque(value, id);
  *iterator = (engine_iterator){data->obj, data->kind, data->cur_record};
  return true;
}

bool engine_get_proxy(JSValueConst value, JSValueConst parts[2]) {
  const JSProxyData *proxy = JS_GetOpaque(value, JS_CLASS_PROXY);
  if (proxy == NULL)
    return false;
  parts[0] = proxy->is_revoked ? JS_NULL : proxy->target;
  parts[1] = proxy->is_revoked ? JS_NULL : proxy->handler;
  return true;
}

bool engine_is_native_function(JSValueConst value) {
  return JS_GetClassID(value) == JS_CLASS_C_FUNCTION;
}

bool engine_promise_is_handled(JSValueConst promise) {
  const JSPromiseData *state = JS_GetOpaque(promise, JS_CLASS_PROMISE);
  assert(state != NULL);
  return state->is_handled;
}

void engine_prefetch_properties(JSValueConst object) {
  assert(JS_IsObject(object));
  // Freeing a block starts at its header, which is just before it.
  __builtin_prefetch((const char *)JS_VALUE_GET_OBJ(object)->prop - 1, 1);
}

static int append_keys(JSContext *ctx, JSValueConst keys, JSObject *object, JSAtomKindEnum kind,
                       int required_flags) {
  for (int i = 0; i < object->shape->prop_count; i++) {
    JSShapeProperty property = get_shape_prop(object->shape)[i];
    if (property.atom == JS_ATOM_NULL || JS_AtomGetKind(ctx, property.atom) != kind ||
        (property.flags & required_flags) != required_flags ||
        JS_AtomIsArrayIndex(ctx, &(uint32_t){0}, property.atom))
      continue;
    if (JS_DefinePropertyValueUint32(ctx, keys, JS_VALUE_GET_OBJ(keys)->u.array.count,
                                     JS_AtomToValue(ctx, property.atom), JS_PROP_C_W_E) < 0)
      return -1;
  }
  return 0;
}

JSValue engine_non_index_keys(JSContext *ctx, JSValueConst object, bool only_enumerable) {
  if (!JS_IsObject(object))
    return JS_ThrowTypeErrorNotAnObject(ctx);
  int flags = only_enumerable ? JS_PROP_ENUMERABLE : 0;
  JSValue keys = JS_NewArray(ctx);
  if (JS_IsException(keys) ||
      (append_keys(ctx, keys, JS_VALUE_GET_OBJ(object), JS_ATOM_KIND_STRING, flags) == 0 &&
       append_keys(ctx, keys, JS_VALUE_GET_OBJ(object), JS_ATOM_KIND_SYMBOL, flags) == 0))
    return keys;
  JS_FreeValue(ctx, keys);
  return JS_EXCEPTION;
}

int engine_make_configurable(JSContext *ctx, JSValueConst object, JSAtom name) {
  assert(JS_IsObject(object));
  JSShapeProperty *property = find_own_property1(JS_VALUE_GET_OBJ(object), name);
  if (property == NULL)
    return 0;
  return js_update_property_flags(ctx, JS_VALUE_GET_OBJ(object), &property,
                                  property->flags | JS_PROP_CONFIGURABLE);
}
