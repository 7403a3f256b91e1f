// A collection takes every reference away (gc_decref_child), gives back those of the cells that it
// reaches (gc_scan_incref_child), and then those of the garbage (gc_scan_incref_child2). A value's
// reference is given back by whichever of its key and its map is reached last.

static void mark_weak_map_value(JSRuntime *rt, JSWeakRefRecord *first, JS_MarkFunc *visit) {
  if (visit != gc_scan_incref_child) {
    upstream_mark_weak_map_value(rt, first, visit);
    return;
  }
  for (JSWeakRefRecord *record = first; record != NULL; record = record->next_weak_ref) {
    if (record->kind != JS_WEAK_REF_KIND_MAP)
      continue;
    JSMapRecord *entry = record->u.map_record;
    // A WeakSet has no values, and is not visited.
    if (!JS_VALUE_HAS_REF_COUNT(entry->value))
      continue;
    if (entry->map->is_reached)
      JS_MarkValue(rt, entry->value, visit);
    else
      entry->awaits_map = true;
  }
}

static void mark_weak_map(JSRuntime *rt, JSValueConst map, JS_MarkFunc *visit) {
  JSMapState *state = JS_VALUE_GET_OBJ(map)->u.map_state;
  if (state == NULL)
    return;
  state->is_reached = visit == gc_scan_incref_child;
  struct list_head *link;
  list_for_each(link, &state->records) {
    JSMapRecord *entry = list_entry(link, JSMapRecord, link);
    // The collector does not visit symbols, so their values count as the map's.
    if (entry->awaits_map || JS_IsSymbol(entry->key))
      JS_MarkValue(rt, entry->value, visit);
    entry->awaits_map = false;
  }
}
