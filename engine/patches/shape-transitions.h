static bool share_shape_with_prototype(JSContext *ctx, JSObject *object, JSObject *prototype);
static inline bool can_simply_add(JSValueConst target, JSAtom name);
static void forget_shape_transitions(JSRuntime *rt);
