// Queues the job that ends an `await`, with `value` as its result or its exception.
static void enqueue_resumption(JSContext *ctx, JSValueConst continuation, const engine_label *label,
                               JSValueConst value, bool is_reject, bool was_settled);
