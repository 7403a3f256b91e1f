struct JSMapState;
static JSValue copy_set(JSContext *ctx, struct JSMapState *set);
// The caller frees `iterator` and `next`, after a failure too.
static int open_keys(JSContext *ctx, JSValueConst set_like, JSValueConst keys, JSValue *iterator,
                     JSValue *next);
