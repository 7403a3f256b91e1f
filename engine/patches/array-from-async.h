// Does what `await` does, for a function in C. Takes the value, and the handlers for its two
// outcomes.
static int await_with_handlers(JSContext *ctx, JSValue value, JSValue handlers[2]);
// Calls one of a promise's resolving functions.
static int settle_with(JSContext *ctx, JSValueConst settle, JSValueConst value);
