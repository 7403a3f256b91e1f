struct JSFinalizationRegistryData;
static void unlink_weak_record(JSWeakRefRecord *record);
static int add_token(JSContext *ctx, struct JSFinRecEntry *entry, JSValueConst token);
static void drop_token(JSRuntime *rt, struct JSFinRecEntry *entry);
static bool unregister_token(JSRuntime *rt, struct JSFinalizationRegistryData *registry,
                             JSValueConst token);
static void detach_entries_and_tokens(JSRuntime *rt, JSWeakRefRecord **first);
static void free_dead_entries(JSRuntime *rt);
