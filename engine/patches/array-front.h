static JSValue *array_allocation(JSObject *array);
static void move_array_start(JSObject *array, int slots);
static void make_dense(JSContext *ctx, JSValueConst value);
static bool can_splice_in_place(JSContext *ctx, JSValueConst value, int64_t growth);
static int splice_in_place(JSContext *ctx, JSObject *array, uint32_t start, uint32_t removed,
                           uint32_t added, JSValueConst *items);
