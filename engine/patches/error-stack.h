// Takes `stack`: a value, call sites that have yet to become one, or JS_UNINITIALIZED for an error
// whose sites are to be captured when the interpreter has stored its place.
static int set_stack(JSContext *ctx, JSValueConst object, JSValue stack);
// Leaves out the frame of `native`, and those down to and including that of `cut`, if it is a
// function.
static int capture_stack(JSContext *ctx, JSValueConst object, JSValueConst native, JSValueConst cut,
                         const call_site *first);
static JSValue prepare_stack_plainly(JSContext *ctx, JSValueConst self, int argc,
                                     JSValueConst *argv);
