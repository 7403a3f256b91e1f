// The engine frees cycles only by going through its whole heap, and lets that grow by half in
// between. A server leaves a few cycles behind for each request, and so would forever be working in
// memory that no cache holds. This frees the newest cycles while they are still in the cache.

enum {
  MAX_CANDIDATES = 16384 // bounds the pause; older cells wait for the engine's own collection
};

// An object that never dies. The engine adds cells at the end of its list, so the young follow it.
static _Thread_local JSGCObjectHeader *generation_boundary;

static void choose_candidates(JSRuntime *rt) {
  init_list_head(&rt->tmp_obj_list);
  for (int i = 0; i < MAX_CANDIDATES && rt->gc_obj_list.prev != &generation_boundary->link; i++) {
    // A collection that is under way may have taken the boundary, with all that is older.
    if (list_empty(&rt->gc_obj_list))
      break;
    JSGCObjectHeader *cell = cell_at(rt->gc_obj_list.prev);
    set_candidate(rt, cell, true);
    mark_children(rt, cell, release_reference);
  }
}

void engine_collect_young_cycles(JSContext *ctx) {
  JSRuntime *rt = ctx->rt;
  assert(rt->gc_phase == JS_GC_PHASE_NONE);
  if (generation_boundary == NULL) {
    JSValue object = JS_NewObjectProto(ctx, JS_NULL);
    generation_boundary = JS_IsObject(object) ? JS_VALUE_GET_PTR(object) : NULL;
    return;
  }
  choose_candidates(rt);
  keep_reachable(rt);
  free_candidates(rt);
  set_candidate(rt, generation_boundary, false);
}

size_t engine_heap_bytes(JSRuntime *engine) {
  return engine->malloc_state.malloc_size;
}
