static void link_weak_record(JSValueConst target, JSWeakRefRecord *record, bool is_token) {
  upstream_insert_weakref_record(target, record);
  record->is_token = is_token;
  record->incoming = get_first_weak_ref(target);
  assert(*record->incoming == record);
  if (record->next_weak_ref != NULL)
    record->next_weak_ref->incoming = &record->next_weak_ref;
}

static void unlink_weak_record(JSWeakRefRecord *record) {
  assert(*record->incoming == record);
  *record->incoming = record->next_weak_ref;
  if (record->next_weak_ref != NULL)
    record->next_weak_ref->incoming = record->incoming;
}

static void delete_weak_record(JSRuntime *rt, JSWeakRefRecord *record) {
  unlink_weak_record(record);
  js_free_rt(rt, record);
}

static void insert_weakref_record(JSValueConst target, JSWeakRefRecord *record) {
  link_weak_record(target, record, false);
  switch (record->kind) {
  case JS_WEAK_REF_KIND_MAP: record->u.map_record->weak_record = record; break;
  case JS_WEAK_REF_KIND_WEAK_REF: record->u.weak_ref_data->weak_record = record; break;
  case JS_WEAK_REF_KIND_FINALIZATION_REGISTRY_ENTRY:
    record->u.fin_rec_entry->weak_record = record;
    break;
  }
}

static void delete_map_weak_ref(JSRuntime *rt, JSMapRecord *entry) {
  delete_weak_record(rt, entry->weak_record);
}

static void delete_finrec_weakref(JSRuntime *rt, JSFinRecEntry *entry) {
  delete_weak_record(rt, entry->weak_record);
}

// The token is held weakly, as it must be: it is often the target itself.
static int add_token(JSContext *ctx, JSFinRecEntry *entry, JSValueConst token) {
  JSWeakRefRecord *record = entry->token_record = js_malloc(ctx, sizeof *record);
  if (record == NULL)
    return -1;
  record->kind = JS_WEAK_REF_KIND_FINALIZATION_REGISTRY_ENTRY;
  record->u.fin_rec_entry = entry;
  link_weak_record(token, record, true);
  return 0;
}

static void drop_token(JSRuntime *rt, JSFinRecEntry *entry) {
  if (entry->token_record != NULL)
    delete_weak_record(rt, entry->token_record);
  entry->token_record = NULL;
}

static bool unregister_token(JSRuntime *rt, JSFinalizationRegistryData *registry,
                             JSValueConst token) {
  // Freeing a held value can change any list, so the entries are first taken off them all.
  struct list_head removed, *link, *next_link;
  init_list_head(&removed);
  for (JSWeakRefRecord *record = *get_first_weak_ref(token); record != NULL;
       record = record->next_weak_ref) {
    if (!record->is_token || record->u.fin_rec_entry->registry != registry)
      continue;
    JSFinRecEntry *entry = record->u.fin_rec_entry;
    list_del(&entry->link);
    list_add_tail(&entry->link, &removed);
    delete_finrec_weakref(rt, entry);
  }
  bool found = !list_empty(&removed);
  list_for_each_safe(link, next_link, &removed) {
    js_finrec_free(rt, list_entry(link, JSFinRecEntry, link));
  }
  return found;
}

// Of a dying object's records, leaves only WeakRefs and registrations of it for the engine.
static void detach_entries_and_tokens(JSRuntime *rt, JSWeakRefRecord **first) {
  for (JSWeakRefRecord *record = *first, *next; record != NULL; record = next) {
    next = record->next_weak_ref;
    if (record->is_token) {
      drop_token(rt, record->u.fin_rec_entry);
    } else if (record->kind == JS_WEAK_REF_KIND_MAP) {
      JSMapRecord *entry = record->u.map_record;
      list_del(&entry->hash_link);
      list_del(&entry->link);
      entry->map->record_count--;
      unlink_weak_record(record);
      record->next_weak_ref = rt->dead_entries;
      rt->dead_entries = record;
    }
  }
}

static void free_dead_entries(JSRuntime *rt) {
  if (rt->is_freeing_dead_entries)
    return;
  rt->is_freeing_dead_entries = true;
  while (rt->dead_entries != NULL) {
    JSWeakRefRecord *record = rt->dead_entries;
    rt->dead_entries = record->next_weak_ref;
    JS_FreeValueRT(rt, record->u.map_record->value);
    js_free_rt(rt, record->u.map_record);
    js_free_rt(rt, record);
  }
  rt->is_freeing_dead_entries = false;
}
