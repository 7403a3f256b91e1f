struct stack_builder;
static void add_async_callers(JSContext *ctx, struct stack_builder *builder);
// The frame that a reaction's handler resumes, or null if it is no `await`.
static const JSStackFrame *frame_resumed_by(JSValueConst handler);
