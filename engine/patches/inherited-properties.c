typedef struct inherited_property inherited_property;

static const JSValue absent_value = {.tag = JS_TAG_UNDEFINED};

// Arrays and String objects are exotic only in their indexes.
static inline bool has_ordinary_names(const JSObject *object) {
  return !object->is_exotic || object->class_id == JS_CLASS_ARRAY ||
         object->class_id == JS_CLASS_STRING;
}

static no_inline void search_prototypes(JSRuntime *rt, inherited_property *found, JSObject *start,
                                        JSAtom name) {
  *found = (inherited_property){.start = start, .epoch = rt->prototype_epoch, .name = name};
  if (name & JS_ATOM_TAG_INT)
    return;
  for (JSObject *holder = start; holder != NULL; holder = holder->shape->proto) {
    holder->is_prototype = true; // the engine sets it only in setPrototypeOf
    JSProperty *property;
    const JSShapeProperty *entry = find_own_property(&property, holder, name);
    if (entry != NULL && !(entry->flags & JS_PROP_TMASK)) {
      found->value = &property->u.value;
      found->allows_adding = entry->flags & JS_PROP_WRITABLE;
    }
    if (entry != NULL || !has_ordinary_names(holder))
      return;
  }
  found->value = &absent_value;
  found->allows_adding = true;
}

// `start` may be NULL, for an object that has no prototype.
IN_LINE const inherited_property *find_inherited(JSRuntime *rt, JSObject *start, JSAtom name) {
  size_t index = ((uintptr_t)start / 8 ^ name) % countof(rt->inherited_properties);
  inherited_property *found = &rt->inherited_properties[index];
  if (unlikely(found->start != start || found->name != name || found->epoch != rt->prototype_epoch))
    search_prototypes(rt, found, start, name);
  return found;
}

// Returns NULL if reading it takes more than copying a value.
IN_LINE const JSValue *find_field(JSContext *ctx, JSValueConst target, JSAtom name) {
  JSObject *prototype;
  if (likely(JS_VALUE_GET_TAG(target) == JS_TAG_OBJECT)) {
    JSObject *object = JS_VALUE_GET_OBJ(target);
    JSProperty *property;
    const JSShapeProperty *entry = find_own_property(&property, object, name);
    if (entry != NULL)
      return unlikely(entry->flags & JS_PROP_TMASK) ? NULL : &property->u.value;
    if (unlikely(!has_ordinary_names(object)))
      return NULL;
    prototype = object->shape->proto;
  } else if (JS_VALUE_GET_TAG(target) == JS_TAG_STRING && name != JS_ATOM_length) {
    prototype = JS_VALUE_GET_OBJ(ctx->class_proto[JS_CLASS_STRING]);
  } else {
    return NULL;
  }
  return find_inherited(ctx->rt, prototype, name)->value;
}

// `pc` is just past the instruction, which ends with the name.
IN_LINE JSValue read_field(JSContext *ctx, JSStackFrame *frame, uint8_t *pc, JSValueConst target) {
  JSAtom name = get_u32(pc - sizeof name);
  const JSValue *value = find_field(ctx, target, name);
  if (likely(value != NULL))
    return js_dup(*value);
  frame->cur_pc = pc;
  return JS_GetPropertyInternal(ctx, target, name, target, false);
}

static int write_field(JSContext *ctx, JSValueConst target, JSAtom name, JSValue value) {
  if (!can_simply_add(target, name) ||
      !find_inherited(ctx->rt, JS_VALUE_GET_OBJ(target)->shape->proto, name)->allows_adding)
    return JS_SetPropertyInternal2(ctx, target, name, value, target, JS_PROP_THROW_STRICT);
  JSProperty *added = add_property(ctx, JS_VALUE_GET_OBJ(target), name, JS_PROP_C_W_E);
  if (added == NULL) {
    JS_FreeValue(ctx, value);
    return -1;
  }
  added->u.value = value;
  return true;
}
