// Trial deletion frees the garbage in any set of cells: take away the references that they hold,
// and whatever is still referred to must be reachable from outside the set. Candidates wait in
// tmp_obj_list with their mark set, as they do in the engine's own collection.

static _Thread_local bool found_orphan;

static JSGCObjectHeader *cell_at(struct list_head *link) {
  return list_entry(link, JSGCObjectHeader, link);
}

static void set_candidate(JSRuntime *rt, JSGCObjectHeader *cell, bool is_candidate) {
  JS_GC_MARK(cell) = is_candidate;
  list_del(&cell->link);
  list_add_tail(&cell->link, is_candidate ? &rt->tmp_obj_list : &rt->gc_obj_list);
}

// Visits the references of every cell after `start`, also of those that `visit` appends.
static void visit_from(JSRuntime *rt, struct list_head *start, struct list_head *list,
                       JS_MarkFunc *visit) {
  for (struct list_head *link = start->next; link != list; link = link->next)
    mark_children(rt, cell_at(link), visit);
}

static void visit_candidates(JSRuntime *rt, JS_MarkFunc *visit) {
  visit_from(rt, &rt->tmp_obj_list, &rt->tmp_obj_list, visit);
}

static void release_reference(JSRuntime *rt, JSGCObjectHeader *target) {
  assert(JS_REF_COUNT(target) > 0);
  JS_REF_COUNT(target)--;
}

static void release_and_adopt(JSRuntime *rt, JSGCObjectHeader *target) {
  if (--JS_REF_COUNT(target) == 0 && !JS_GC_MARK(target))
    set_candidate(rt, target, true);
}

static void restore_and_keep(JSRuntime *rt, JSGCObjectHeader *target) {
  JS_REF_COUNT(target)++;
  if (JS_GC_MARK(target))
    set_candidate(rt, target, false);
}

static void restore_reference(JSRuntime *rt, JSGCObjectHeader *target) {
  if (JS_REF_COUNT(target)++ == 0 && !JS_GC_MARK(target))
    found_orphan = true;
}

// The candidates must have released their references. Those that live go to the end of gc_obj_list.
static void keep_reachable(JSRuntime *rt) {
  struct list_head *last_old = rt->gc_obj_list.prev, *link, *next;
  list_for_each_safe(link, next, &rt->tmp_obj_list) {
    if (JS_REF_COUNT(cell_at(link)) > 0)
      set_candidate(rt, cell_at(link), false);
  }
  visit_from(rt, last_old, &rt->gc_obj_list, restore_and_keep);
}

// An orphan is an older cell that only garbage refers to. The engine cannot free it in passing
// while it frees cycles, so it has to go with them.
static void free_candidates(JSRuntime *rt) {
  found_orphan = false;
  visit_candidates(rt, restore_reference);
  if (found_orphan) {
    visit_candidates(rt, release_and_adopt);
    visit_candidates(rt, restore_reference);
  }
  gc_free_cycles(rt);
}
