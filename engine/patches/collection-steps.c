// An incremental cycle collector, in three stages:
//
// 1. Counting tallies the references that each cell gets from other cells.
// 2. Tracing starts at the cells that have more references than that. What it misses is suspect.
// 3. Sweeping runs trial deletion on the suspects, a few at a time with all that they lead to.
//
// The program runs between the steps, and there is no write barrier, so a live cell can become a
// suspect. That only costs time: nothing is freed but by trial deletion, within one step. Garbage
// does not change, so all that there was at the start becomes suspect, and is freed.

enum {
#ifdef NDEBUG
  SMALLEST_STEPPED_HEAP = 16 << 20, // a smaller one is quickly collected at once
  STEP_BYTES = 256 << 10,
  SLICE_CELLS = 1024,
#else // so that small tests run in the middle of collections
  SMALLEST_STEPPED_HEAP = 0,
  STEP_BYTES = 4 << 10,
  SLICE_CELLS = 16,
#endif
  // A unit of work is a visit to a cell or a reference. At this pace a heap of small objects grows
  // by about a tenth during its collection.
  BYTES_PER_WORK = 2,
  MAX_STEP_WORK = 1 << 20,
  WORK_PER_SWEPT_CELL = 12,
  MAX_SLICE_CELLS = 8 * SLICE_CELLS,
};

// The top bit of a tally: the cell has been counted, and not reached.
#define UNREACHED 0x80000000U

static inline uint32_t *tally_of(JSGCObjectHeader *cell, JSGCObjectTypeEnum type) {
  if (likely(type == JS_GC_OBJ_TYPE_JS_OBJECT))
    return &((JSObject *)cell)->gc_tally;
  if (type == JS_GC_OBJ_TYPE_SHAPE)
    return &((JSShape *)cell)->gc_tally;
  if (type == JS_GC_OBJ_TYPE_VAR_REF)
    return &((JSVarRef *)cell)->gc_tally;
  if (type == JS_GC_OBJ_TYPE_FUNCTION_BYTECODE)
    return &((JSFunctionBytecode *)cell)->gc_tally;
  if (type == JS_GC_OBJ_TYPE_ASYNC_FUNCTION)
    return &((JSAsyncFunctionData *)cell)->gc_tally;
  assert(type == JS_GC_OBJ_TYPE_JS_CONTEXT);
  return &((JSContext *)cell)->gc_tally;
}

#define TALLY(cell) (*tally_of(cell, JS_GC_TYPE(cell)))

static void move_cell(JSGCObjectHeader *cell, struct list_head *list) {
  list_del(&cell->link);
  list_add_tail(&cell->link, list);
}

// Moves the cells of `from` that follow `start` to the front of `to`.
static void move_cells_after(struct list_head *start, struct list_head *from,
                             struct list_head *to) {
  if (start->next == from)
    return;
  struct list_head *first = start->next, *last = from->prev;
  start->next = from;
  from->prev = start;
  last->next = to->next;
  to->next->prev = last;
  first->prev = to;
  to->next = first;
}

static void move_cells(struct list_head *from, struct list_head *to) {
  move_cells_after(from, from, to);
}

// A WeakMap owns its values while it is unreached, so a value is reached once its map and its key
// both are. At a change of owner, this visits the values that no key is going to, or has.
static void set_owns_values(JSRuntime *rt, JSGCObjectHeader *cell, bool owns, JS_MarkFunc *visit) {
  const JSObject *object = (JSObject *)cell;
  if (JS_GC_TYPE(cell) != JS_GC_OBJ_TYPE_JS_OBJECT || object->class_id != JS_CLASS_WEAKMAP)
    return;
  JSMapState *map = object->u.map_state;
  if (map == NULL || map->owns_values == owns)
    return;
  map->owns_values = owns;
  struct list_head *link;
  list_for_each(link, &map->records) {
    const JSMapRecord *entry = list_entry(link, JSMapRecord, link);
    if (JS_IsObject(entry->key) && !(JS_VALUE_GET_OBJ(entry->key)->gc_tally & UNREACHED))
      JS_MarkValue(rt, entry->value, visit);
  }
}

static void count_reference(JSRuntime *rt, JSGCObjectHeader *target) {
  TALLY(target)++;
  rt->collection.work_left--;
}

static void count_cell(JSRuntime *rt, JSGCObjectHeader *cell) {
  move_cell(cell, &rt->collection.counted);
  TALLY(cell) |= UNREACHED;
  mark_children(rt, cell, count_reference);
  set_owns_values(rt, cell, true, count_reference);
}

static void reach(JSRuntime *rt, JSGCObjectHeader *target) {
  uint32_t *tally = &TALLY(target);
  rt->collection.work_left--;
  if (*tally & UNREACHED) {
    *tally = 0;
    move_cell(target, &rt->collection.queued);
  }
}

// A cell's children are traced next, and in their order, which is mostly that of their addresses.
static void trace_cell(JSRuntime *rt, JSGCObjectHeader *cell) {
  struct list_head *queued = &rt->collection.queued;
  move_cell(cell, &rt->collection.reached);
  TALLY(cell) = 0;
  struct list_head waiting;
  init_list_head(&waiting);
  move_cells(queued, &waiting);
  set_owns_values(rt, cell, false, reach);
  mark_children(rt, cell, reach);
  move_cells(queued, &waiting);
  move_cells(&waiting, queued);
}

static void trace_if_root(JSRuntime *rt, JSGCObjectHeader *cell) {
  if ((uint32_t)JS_REF_COUNT(cell) > (TALLY(cell) & ~UNREACHED))
    trace_cell(rt, cell);
  else
    move_cell(cell, &rt->collection.suspects);
}

static void add_suspect(JSRuntime *rt, JSGCObjectHeader *cell) {
  TALLY(cell) = 0;
  set_candidate(rt, cell, true);
  rt->collection.slice_cells++;
}

static bool is_slice_full(const JSRuntime *rt) {
  return rt->collection.slice_cells >= rt->collection.slice_limit;
}

static void release_and_add(JSRuntime *rt, JSGCObjectHeader *target) {
  release_reference(rt, target);
  if ((TALLY(target) & UNREACHED) && !is_slice_full(rt))
    add_suspect(rt, target);
}

// Tries cells from `list` until they and the suspects that they lead to number `cell_count`.
static void sweep(JSRuntime *rt, struct list_head *list, size_t cell_count,
                  struct list_head *survivors) {
  rt->collection.slice_cells = 0;
  init_list_head(&rt->tmp_obj_list);
  while (!list_empty(list) && rt->collection.slice_cells < cell_count) {
    struct list_head *last = rt->tmp_obj_list.prev;
    add_suspect(rt, cell_at(list->next));
    visit_from(rt, last, &rt->tmp_obj_list, release_and_add);
  }
  rt->collection.work_left -= (ptrdiff_t)rt->collection.slice_cells * WORK_PER_SWEPT_CELL;
  struct list_head *newest = rt->gc_obj_list.prev;
  keep_reachable(rt);
  move_cells_after(newest, &rt->gc_obj_list, survivors);
  size_t bytes_before = rt->malloc_state.malloc_size;
  free_candidates(rt);
  if (rt->malloc_state.malloc_size < bytes_before)
    rt->collection.freed_bytes += bytes_before - rt->malloc_state.malloc_size;
}

// A chain of small cycles can be freed from its start, in slices that are cut short. One large
// cycle cannot: most of such a slice survives, and is tried again without a limit.
static void sweep_slice(JSRuntime *rt) {
  struct list_head survivors, *link;
  init_list_head(&survivors);
  sweep(rt, &rt->collection.suspects, SLICE_CELLS, &survivors);
  bool was_cut_short = is_slice_full(rt);
  rt->collection.slice_limit = MAX_SLICE_CELLS;
  if (!was_cut_short) {
    move_cells(&survivors, &rt->collection.doubtful);
    return;
  }
  size_t survivor_count = 0;
  list_for_each(link, &survivors) {
    TALLY(cell_at(link)) = UNREACHED;
    survivor_count++;
  }
  move_cells(&survivors, &rt->collection.suspects);
  if (survivor_count > MAX_SLICE_CELLS / 2)
    rt->collection.slice_limit = SIZE_MAX;
}

static void start_collection(JSRuntime *rt) {
  forget_shape_transitions(rt);
  init_list_head(&rt->collection.uncounted);
  init_list_head(&rt->collection.counted);
  init_list_head(&rt->collection.queued);
  init_list_head(&rt->collection.reached);
  init_list_head(&rt->collection.suspects);
  init_list_head(&rt->collection.doubtful);
  move_cells(&rt->gc_obj_list, &rt->collection.uncounted);
  rt->collection.start_buffer_bytes = engine_buffer_bytes(rt);
  rt->collection.start_bytes = rt->malloc_state.malloc_size;
  rt->collection.freed_bytes = 0;
  rt->collection.slice_limit = MAX_SLICE_CELLS;
  rt->collection.stage = GC_COUNTING;
}

static void abandon_collection(JSRuntime *rt) {
  if (rt->collection.stage == GC_IDLE)
    return;
  struct list_head *lists[] = {&rt->collection.uncounted, &rt->collection.counted,
                               &rt->collection.queued,    &rt->collection.suspects,
                               &rt->collection.doubtful,  &rt->collection.reached};
  for (size_t i = 0; i < countof(lists); i++)
    move_cells(lists[i], &rt->gc_obj_list);
  struct list_head *link;
  list_for_each(link, &rt->gc_obj_list) {
    TALLY(cell_at(link)) = 0;
  }
  rt->collection.stage = GC_IDLE;
}

static void advance_counting(JSRuntime *rt) {
  if (list_empty(&rt->collection.uncounted))
    rt->collection.stage = GC_TRACING;
  else
    count_cell(rt, cell_at(rt->collection.uncounted.next));
}

static void advance_tracing(JSRuntime *rt) {
  if (!list_empty(&rt->collection.queued)) {
    trace_cell(rt, cell_at(rt->collection.queued.next));
  } else if (!list_empty(&rt->collection.counted)) {
    trace_if_root(rt, cell_at(rt->collection.counted.next));
  } else if (rt->collection.stage == GC_TRACING) {
    // A cell made since the start may hold the only reference to an older one, as a list's head
    // does.
    move_cells(&rt->gc_obj_list, &rt->collection.queued);
    rt->collection.stage = GC_TRACING_NEW;
  } else {
    rt->collection.stage = GC_SWEEPING;
  }
}

// What survives its slice may be held by garbage in a later one, so all those are tried together.
static void advance_sweeping(JSRuntime *rt) {
  if (!list_empty(&rt->collection.suspects)) {
    sweep_slice(rt);
    return;
  }
  sweep(rt, &rt->collection.doubtful, SIZE_MAX, &rt->collection.reached);
  move_cells(&rt->collection.reached, &rt->gc_obj_list);
  rt->collection.stage = GC_IDLE;
}

// One large allocation does not buy a long step, unless the collection has fallen far behind.
// Large buffers come too fast for steps, and each dead one may be held by a cycle.
static ptrdiff_t work_owed(JSRuntime *rt, size_t heap_bytes) {
  if (engine_buffer_bytes(rt) >
          rt->collection.start_buffer_bytes + rt->collection.start_bytes / 8 &&
      heap_bytes - rt->malloc_gc_threshold > (size_t)MAX_STEP_WORK * BYTES_PER_WORK)
    return PTRDIFF_MAX;
  if (heap_bytes > rt->collection.start_bytes + rt->collection.start_bytes / 2)
    return PTRDIFF_MAX;
  size_t work = (heap_bytes - rt->malloc_gc_threshold + STEP_BYTES) / BYTES_PER_WORK;
  return work < MAX_STEP_WORK ? (ptrdiff_t)work : MAX_STEP_WORK;
}

// A collection starts early enough to end when what survived the last one has grown by about half.
static size_t next_threshold(const JSRuntime *rt) {
  size_t soonest = rt->malloc_state.malloc_size + STEP_BYTES;
  if (rt->collection.stage != GC_IDLE || rt->collection.freed_bytes > rt->collection.start_bytes)
    return soonest;
  size_t survived = rt->collection.start_bytes - rt->collection.freed_bytes;
  if (survived > rt->malloc_state.malloc_size)
    survived = rt->malloc_state.malloc_size;
  size_t threshold = survived + survived / 16 * 7 + (size_t)8 * STEP_BYTES;
  return threshold > soonest ? threshold : soonest;
}

static no_inline void collect_some(JSRuntime *rt, size_t size) {
  size_t heap_bytes = rt->malloc_state.malloc_size + size;
  if (rt->gc_phase != JS_GC_PHASE_NONE)
    return;
  if (rt->collection.stage == GC_IDLE) {
    if (heap_bytes <= SMALLEST_STEPPED_HEAP) {
      upstream_js_trigger_gc(rt, size);
      return;
    }
    start_collection(rt);
  }
  if (rt->watch_collection != NULL)
    rt->watch_collection(false);
  rt->collection.work_left = work_owed(rt, heap_bytes);
  while (rt->collection.stage != GC_IDLE && rt->collection.work_left-- > 0) {
    if (rt->collection.stage == GC_COUNTING)
      advance_counting(rt);
    else if (rt->collection.stage == GC_SWEEPING)
      advance_sweeping(rt);
    else
      advance_tracing(rt);
  }
  rt->malloc_gc_threshold = next_threshold(rt);
  if (rt->watch_collection != NULL)
    rt->watch_collection(true);
}

static void js_trigger_gc(JSRuntime *rt, size_t size) {
  if (unlikely(rt->malloc_state.malloc_size + size > rt->malloc_gc_threshold))
    collect_some(rt, size);
}
