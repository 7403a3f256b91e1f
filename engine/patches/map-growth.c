enum {
  SMALLEST_STEPPED_TABLE = 1 << 14,
  BUCKETS_PER_STEP = 16, // enough for their cache misses to overlap
};

static inline struct list_head *map_bucket(const JSMapState *map, uint32_t hash) {
  if (unlikely(map->old_table != NULL)) {
    uint32_t old_index = hash & (map->hash_size / 2 - 1);
    if (old_index >= map->moved_buckets)
      return &map->old_table[old_index];
  }
  return &map->hash_table[hash & (map->hash_size - 1)];
}

// An old bucket is split between two new ones, which are not initialised until then.
static void move_some_buckets(JSContext *ctx, JSMapState *map) {
  uint32_t old_size = map->hash_size / 2, end = map->moved_buckets + BUCKETS_PER_STEP;
  assert(end <= old_size);
  for (uint32_t i = map->moved_buckets; i < end; i++) {
    if (i + BUCKETS_PER_STEP < old_size) {
      __builtin_prefetch(map->old_table[i + BUCKETS_PER_STEP].next);
      __builtin_prefetch(map->old_table[i + BUCKETS_PER_STEP].prev);
    }
    init_list_head(&map->hash_table[i]);
    init_list_head(&map->hash_table[i + old_size]);
    struct list_head *link, *next;
    list_for_each_safe(link, next, &map->old_table[i]) {
      uint32_t hash = map_hash_key(ctx, list_entry(link, JSMapRecord, hash_link)->key);
      assert((hash & (old_size - 1)) == i);
      list_add_tail(link, &map->hash_table[i + (hash & old_size)]);
    }
  }
  map->moved_buckets = end;
  if (end == old_size) {
    js_free(ctx, map->old_table);
    map->old_table = NULL;
  }
}

static void map_hash_resize(JSContext *ctx, JSMapState *map) {
  assert(map->old_table == NULL);
  if (map->hash_size < SMALLEST_STEPPED_TABLE) {
    upstream_map_hash_resize(ctx, map);
    return;
  }
  // Without the memory, the table only gets more crowded.
  struct list_head *table = js_malloc_rt(ctx->rt, sizeof *table * map->hash_size * 2);
  if (table == NULL)
    return;
  map->old_table = map->hash_table;
  map->moved_buckets = 0;
  map->hash_table = table;
  map->hash_size *= 2;
  map->record_count_threshold = map->hash_size * 2;
}
