// An array's `values` and `size` describe the slots from its first element on, so code that only
// reads, writes or appends elements is unaware of the room in front.

// An arguments object has the same fields, but never any room.
static JSValue *array_allocation(JSObject *array) {
  if (array->class_id != JS_CLASS_ARRAY || array->u.array.front_room == 0)
    return array->u.array.u.values;
  return array->u.array.u.values - array->u.array.front_room;
}

static void move_array_start(JSObject *array, int slots) {
  assert(slots >= -(int64_t)array->u.array.front_room && slots <= (int64_t)array->u.array.u1.size);
  // An emptied array starts again, so that it always points into its allocation, not past it.
  if (slots > 0 && (uint32_t)slots == array->u.array.u1.size)
    slots = -(int)array->u.array.front_room;
  array->u.array.u.values += slots;
  array->u.array.front_room += slots;
  array->u.array.u1.size -= slots;
}

static void move_values(JSValue *to, const JSValue *from, size_t count) {
  if (count > 0)
    memmove(to, from, count * sizeof *to);
}

static int expand_fast_array(JSContext *ctx, JSObject *array, uint32_t length) {
  uint32_t room = array->class_id == JS_CLASS_ARRAY ? array->u.array.front_room : 0;
  if (room > 0) {
    move_values(array_allocation(array), array->u.array.u.values, array->u.array.count);
    move_array_start(array, -(int)room);
    // With less room than this, the elements would soon have to move again.
    if (room >= array->u.array.count / 4 && length <= array->u.array.u1.size)
      return 0;
  }
  return upstream_expand_fast_array(ctx, array, length);
}

// Leaves room at the back too, or unshift and push in turn would each move everything.
static int make_front_room(JSContext *ctx, JSObject *array, uint32_t slots) {
  size_t count = array->u.array.count, spare = count / 4 + 1;
  JSValue *allocation = js_malloc(ctx, (slots + count + 2 * spare) * sizeof *allocation);
  if (allocation == NULL)
    return -1;
  move_values(allocation + slots + spare, array->u.array.u.values, count);
  js_free(ctx, array_allocation(array));
  array->u.array.front_room = slots + spare;
  array->u.array.u.values = allocation + slots + spare;
  array->u.array.u1.size = count + spare;
  return 0;
}

static JSObject *as_resizable_array(JSValueConst value) {
  JSObject *array = JS_IsArray(value) ? JS_VALUE_GET_OBJ(value) : NULL;
  if (array == NULL || !array->extensible || JS_VALUE_GET_TAG(array->prop[0].u.value) != JS_TAG_INT)
    return NULL;
  return get_shape_prop(array->shape)->flags & JS_PROP_WRITABLE ? array : NULL;
}

static bool has_only_plain_elements(JSShape *shape, uint32_t length) {
  if ((uint32_t)(shape->prop_count - shape->deleted_prop_count) != length + 1)
    return false;
  const JSShapeProperty *properties = get_shape_prop(shape);
  for (int i = 1; i < shape->prop_count; i++) {
    JSAtom key = properties[i].atom;
    if (key != JS_ATOM_NULL && (!__JS_AtomIsTaggedInt(key) || properties[i].flags != JS_PROP_C_W_E))
      return false;
  }
  return true;
}

// An array that was filled out of order keeps its elements in a hash table, even once it has no
// holes. This turns it back, if memory allows.
static void make_dense(JSContext *ctx, JSValueConst value) {
  JSObject *array = as_resizable_array(value);
  if (array == NULL || array->fast_array || array->shape->proto != ctx->array_shape->proto)
    return;
  uint32_t length = JS_VALUE_GET_INT(array->prop[0].u.value);
  if (length == 0 || !has_only_plain_elements(array->shape, length))
    return;
  JSValue *values = js_malloc_rt(ctx->rt, length * sizeof *values);
  JSProperty *slots = js_malloc_rt(ctx->rt, ctx->array_shape->prop_size * sizeof *slots);
  if (values == NULL || slots == NULL) {
    js_free(ctx, values);
    js_free(ctx, slots);
    return;
  }
  const JSShapeProperty *properties = get_shape_prop(array->shape);
  for (int i = 1; i < array->shape->prop_count; i++) {
    if (properties[i].atom != JS_ATOM_NULL)
      values[__JS_AtomToUInt32(properties[i].atom)] = array->prop[i].u.value;
  }
  slots[0] = array->prop[0];
  js_free(ctx, array->prop);
  js_free_shape(ctx->rt, array->shape);
  array->prop = slots;
  array->shape = js_dup_shape(ctx->array_shape);
  array->fast_array = true;
  array->u.array.u.values = values;
  array->u.array.count = array->u.array.u1.size = length;
  array->u.array.front_room = 0;
}

static bool can_splice_in_place(JSContext *ctx, JSValueConst value, int64_t growth) {
  if (growth != 0)
    make_dense(ctx, value);
  const JSObject *array = as_resizable_array(value);
  if (array == NULL || !array->fast_array ||
      array->u.array.count != (uint32_t)JS_VALUE_GET_INT(array->prop[0].u.value))
    return false;
  // A new index could meet a setter on a prototype.
  return growth <= 0 || (array->shape->proto == ctx->array_shape->proto &&
                         ctx->std_array_prototype && array->u.array.count + growth < INT32_MAX / 2);
}

static int splice_in_place(JSContext *ctx, JSObject *array, uint32_t start, uint32_t removed,
                           uint32_t added, JSValueConst *items) {
  assert(start + removed <= array->u.array.count);
  int growth = (int)added - (int)removed;
  uint32_t length = array->u.array.count + growth, after = array->u.array.count - start - removed;
  bool moves_front = start < after;
  if (moves_front && growth > (int)array->u.array.front_room && make_front_room(ctx, array, growth))
    return -1;
  if (!moves_front && length > array->u.array.u1.size && expand_fast_array(ctx, array, length))
    return -1;

  JSValue *values = array->u.array.u.values;
  for (uint32_t i = 0; i < removed; i++)
    JS_FreeValue(ctx, values[start + i]);
  if (growth != 0 && moves_front) {
    move_values(values - growth, values, start);
    move_array_start(array, -growth);
  } else if (growth != 0) {
    move_values(values + start + added, values + start + removed, after);
  }
  for (uint32_t i = 0; i < added; i++)
    array->u.array.u.values[start + i] = js_dup(items[i]);
  array->u.array.count = length;
  array->prop[0].u.value = js_int32(length);
  return 0;
}
