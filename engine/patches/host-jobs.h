static engine_label label_reaction(JSContext *ctx, JSValueConst handler, uint32_t note,
                                   JSValueConst promise, bool is_await);
static engine_label copy_label(const engine_label *label);
static void enqueue_reaction(JSContext *ctx, const engine_label *label, bool was_settled, int argc,
                             JSValueConst *argv);
static uint32_t note_promise(JSContext *ctx);
