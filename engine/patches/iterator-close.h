// On failure these free the iterator and leave undefined, so that the caller has nothing to close.
static JSValue next_method_or_drop(JSContext *ctx, JSValue *iterator);
static JSValue step_or_drop(JSContext *ctx, JSValue *iterator, JSValueConst next, int argc,
                            JSValueConst *argv, int *done);
