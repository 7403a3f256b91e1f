static inline struct list_head *map_bucket(const JSMapState *map, uint32_t hash);
static void move_some_buckets(JSContext *ctx, JSMapState *map);
