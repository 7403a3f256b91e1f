// A pending promise without resolving functions. Its maker must resolve it at most once.
static JSValue new_direct_promise(JSContext *ctx);
// Does what its `resolve` or `reject` would.
static void resolve_directly(JSContext *ctx, JSValueConst promise, JSValueConst value,
                             bool is_reject);
// Whether it is a promise whose `constructor` is the realm's Promise, and reading that runs no
// code.
static inline bool is_plain_promise(JSContext *ctx, JSValueConst value);
static bool can_follow_directly(JSContext *ctx, JSValueConst thenable, JSValueConst then);
static JSValue follow_directly(JSContext *ctx, JSValueConst promise, JSValueConst leader);
