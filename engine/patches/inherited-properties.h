static inline void note_prototype_change(JSRuntime *rt, const JSObject *object) {
  if (unlikely(object->is_prototype))
    rt->prototype_epoch++;
}

static inline __attribute__((always_inline)) JSValue read_field(JSContext *ctx, JSStackFrame *frame,
                                                                uint8_t *pc, JSValueConst target);
static int write_field(JSContext *ctx, JSValueConst target, JSAtom name, JSValue value);
