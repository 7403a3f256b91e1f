typedef struct shape_transition shape_transition;

// Keeping a step costs a copy of the shape, which an object that is used as a table must not pay.
enum {
  MAX_TRANSITION_PROPERTIES = 64
};

static inline shape_transition *transition_at(JSRuntime *rt, uint32_t hash) {
  return &rt->shape_transitions[(hash >> 16) % countof(rt->shape_transitions)];
}

static inline bool has_transitions(const JSObject *object) {
  return object->shape->is_hashed && !object->is_prototype &&
         object->shape->prop_count < MAX_TRANSITION_PROPERTIES;
}

// A step is kept only when it misses twice in a row.
static bool misses_again(shape_transition *slot, uint32_t hash) {
  bool is_again = slot->last_miss == (uint16_t)hash;
  slot->last_miss = hash;
  return is_again;
}

static void replace_transition(JSRuntime *rt, shape_transition *slot, shape_transition step) {
  shape_transition previous = *slot;
  *slot = step;
  js_free_shape_null(rt, previous.from);
  js_free_shape_null(rt, previous.to);
}

// A shape owns its prototype, which may be garbage otherwise.
static void forget_shape_transitions(JSRuntime *rt) {
  for (size_t i = 0; i < countof(rt->shape_transitions); i++) {
    if (rt->shape_transitions[i].from != NULL)
      replace_transition(rt, &rt->shape_transitions[i], (shape_transition){0});
  }
}

static inline void follow_transition(JSObject *object, const shape_transition *step) {
  assert(object->shape == step->from && JS_REF_COUNT(step->from) > 1);
  JS_REF_COUNT(step->from)--;
  object->shape = js_dup_shape(step->to);
}

static no_inline JSProperty *add_and_keep_transition(JSContext *ctx, JSObject *object, JSAtom name,
                                                     int flags, shape_transition *slot) {
  JSShape *from = js_dup_shape(object->shape);
  JSProperty *added = upstream_add_property(ctx, object, name, flags);
  if (added == NULL)
    js_free_shape(ctx->rt, from);
  else
    replace_transition(ctx->rt, slot,
                       (shape_transition){from, js_dup_shape(object->shape), name, flags, 0});
  return added;
}

static JSProperty *add_property(JSContext *ctx, JSObject *object, JSAtom name, int flags) {
  if (!has_transitions(object))
    return upstream_add_property(ctx, object, name, flags);
  JSShape *from = object->shape;
  uint32_t hash = shape_hash(from->hash, name);
  shape_transition *slot = transition_at(ctx->rt, hash);
  if (unlikely(slot->from != from || slot->name != name || slot->flags != flags))
    return misses_again(slot, hash) ? add_and_keep_transition(ctx, object, name, flags, slot)
                                    : upstream_add_property(ctx, object, name, flags);
  slot->last_miss = 0;
  if (slot->to->prop_size != from->prop_size) {
    JSProperty *grown = js_realloc(ctx, object->prop, slot->to->prop_size * sizeof *grown);
    if (grown == NULL)
      return NULL;
    object->prop = grown;
  }
  follow_transition(object, slot);
  return &object->prop[from->prop_count];
}

static JSShape *shared_copy_with_prototype(JSContext *ctx, JSShape *from, JSObject *prototype) {
  JSShape *copy = js_clone_shape(ctx, from);
  if (copy == NULL)
    return NULL;
  if (copy->proto != NULL)
    JS_FreeValue(ctx, JS_MKPTR(JS_TAG_OBJECT, copy->proto));
  copy->proto = JS_VALUE_GET_OBJ(js_dup(JS_MKPTR(JS_TAG_OBJECT, prototype)));
  copy->hash = shape_initial_hash(prototype);
  const JSShapeProperty *entries = get_shape_prop(copy);
  for (int i = 0; i < copy->prop_count; i++)
    copy->hash = shape_hash(shape_hash(copy->hash, entries[i].atom), entries[i].flags);
  copy->is_hashed = true;
  js_shape_hash_link(ctx->rt, copy);
  return copy;
}

// Express changes the prototype of every request and response. Returns whether it made the change.
static bool share_shape_with_prototype(JSContext *ctx, JSObject *object, JSObject *prototype) {
  if (prototype == NULL || object->class_id != JS_CLASS_OBJECT || !has_transitions(object))
    return false;
  JSShape *from = object->shape;
  uint32_t hash = shape_hash(from->hash, shape_initial_hash(prototype));
  shape_transition *slot = transition_at(ctx->rt, hash);
  if (slot->from != from || slot->name != JS_ATOM_NULL || slot->to->proto != prototype) {
    if (!misses_again(slot, hash))
      return false;
    JSShape *to = shared_copy_with_prototype(ctx, from, prototype);
    if (to == NULL) {
      JS_FreeValue(ctx, JS_GetException(ctx));
      return false;
    }
    replace_transition(ctx->rt, slot, (shape_transition){.from = js_dup_shape(from), .to = to});
  }
  prototype->is_prototype = true;
  follow_transition(object, slot);
  return true;
}

static inline bool can_simply_add(JSValueConst target, JSAtom name) {
  if (JS_VALUE_GET_TAG(target) != JS_TAG_OBJECT)
    return false;
  JSObject *object = JS_VALUE_GET_OBJ(target);
  return !object->is_exotic && object->extensible && find_own_property1(object, name) == NULL;
}
