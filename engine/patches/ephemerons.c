// A collection takes every reference away (gc_decref_child), gives back those of the cells that it
// reaches (gc_scan_incref_child), and then those of the garbage (gc_scan_incref_child2). A value's
// reference is given back by whichever of its key and its map is reached last.
//
// A collection of a part of the heap counts the reference as the key's, or else as the map's.
// Either is safe, since the entry goes with whichever is freed first.

static bool is_of_whole_heap(JS_MarkFunc *visit) {
  return visit == gc_decref_child || visit == gc_scan_incref_child ||
         visit == gc_scan_incref_child2;
}

static void mark_weak_map_value(JSRuntime *rt, JSWeakRefRecord *first, JS_MarkFunc *visit) {
  if (visit == gc_decref_child || visit == gc_scan_incref_child2) {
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
    if (visit == gc_scan_incref_child && !entry->map->is_reached)
      entry->awaits_map = true;
    else if (visit == gc_scan_incref_child || !entry->map->owns_values)
      JS_MarkValue(rt, entry->value, visit);
  }
}

static void mark_weak_map(JSRuntime *rt, JSValueConst map, JS_MarkFunc *visit) {
  JSMapState *state = JS_VALUE_GET_OBJ(map)->u.map_state;
  if (state == NULL)
    return;
  state->is_reached = visit == gc_scan_incref_child;
  bool owns_values = state->owns_values && !is_of_whole_heap(visit);
  struct list_head *link;
  list_for_each(link, &state->records) {
    JSMapRecord *entry = list_entry(link, JSMapRecord, link);
    // The collector does not visit symbols, so their values count as the map's.
    if (owns_values || entry->awaits_map || JS_IsSymbol(entry->key))
      JS_MarkValue(rt, entry->value, visit);
    entry->awaits_map = false;
  }
}
