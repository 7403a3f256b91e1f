static engine_label label_reaction(JSContext *ctx, JSValueConst handler);
static engine_label copy_label(const engine_label *label);
static void enqueue_reaction(JSContext *ctx, const engine_label *label, int argc,
                             JSValueConst *argv);
