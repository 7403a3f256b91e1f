struct JSWeakRefData;
static void keep_target(JSContext *ctx, struct JSWeakRefData *ref);
