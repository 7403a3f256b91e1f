// Timsort, as Tim Peters describes it in listsort.txt, with the rule for merging that also looks at
// the fourth run from the top. It ends with every item present, whatever the comparator answers.

enum {
  SORT_MIN_FOR_RUNS = 8, // shorter arrays are sorted by insertion alone
  SORT_MAX_INSERTED = 63,
  SORT_GALLOP_STREAK = 7,
  SORT_MAX_RUNS = 96, // their lengths grow at least as Fibonacci's numbers do
};

typedef struct {
  JSValue value;
  JSString *text; // what is compared when there is no comparator
} sort_item;

typedef struct {
  sort_item *items;
  ptrdiff_t count;
} sort_run;

typedef struct {
  JSContext *ctx;
  JSValueConst comparator;
  bool failed; // from then on all items are equal
  ptrdiff_t gallop_threshold;
  sort_item *spare; // room for half of the items
  sort_run runs[SORT_MAX_RUNS];
  int run_count;
} sorter;

// Sets `*failed` if it throws. Returns 0 without a call once that is set.
static double call_comparator(JSContext *ctx, JSValueConst comparator, JSValueConst x,
                              JSValueConst y, bool *failed) {
  if (*failed)
    return 0;
  JSValue answer = JS_Call(ctx, comparator, JS_UNDEFINED, 2, (JSValueConst[]){x, y});
  double order = 0;
  *failed = JS_IsException(answer) || JS_ToFloat64Free(ctx, &order, answer) < 0;
  return *failed ? 0 : order;
}

static bool sorts_before(sorter *s, const sort_item *x, const sort_item *y) {
  if (JS_IsUndefined(s->comparator))
    return js_string_compare(x->text, y->text) < 0;
  return call_comparator(s->ctx, s->comparator, x->value, y->value, &s->failed) < 0;
}

// The first `sorted` items are in order already.
static void sort_by_insertion(sorter *s, sort_item *items, ptrdiff_t sorted, ptrdiff_t count) {
  for (; sorted < count; sorted++) {
    sort_item item = items[sorted];
    ptrdiff_t low = 0, high = sorted;
    while (low < high) {
      ptrdiff_t middle = low + (high - low) / 2;
      if (sorts_before(s, &item, &items[middle]))
        high = middle;
      else
        low = middle + 1;
    }
    memmove(items + low + 1, items + low, (sorted - low) * sizeof item);
    items[low] = item;
  }
}

// How many items at the start are in order. A stretch that strictly descends is turned round.
static ptrdiff_t find_run(sorter *s, sort_item *items, ptrdiff_t count) {
  if (count < 2)
    return count;
  bool descends = sorts_before(s, &items[1], &items[0]);
  ptrdiff_t length = 2;
  while (length < count && sorts_before(s, &items[length], &items[length - 1]) == descends)
    length++;
  for (ptrdiff_t i = 0, j = length - 1; descends && i < j; i++, j--) {
    sort_item item = items[i];
    items[i] = items[j];
    items[j] = item;
  }
  return length;
}

// Of equal items, the one from the left run goes first.
static bool goes_before_key(sorter *s, const sort_item *item, const sort_item *key,
                            bool is_left_run) {
  return is_left_run ? !sorts_before(s, key, item) : sorts_before(s, item, key);
}

// How many items of `run` go before `key`. It looks from one end, in steps that double.
static ptrdiff_t gallop(sorter *s, sort_run run, const sort_item *key, bool is_left_run,
                        bool from_end) {
  assert(run.count > 0);
  ptrdiff_t low = 0, high = run.count;
  for (ptrdiff_t distance = 0; distance < run.count; distance = 2 * distance + 1) {
    ptrdiff_t index = from_end ? run.count - 1 - distance : distance;
    bool is_before = goes_before_key(s, &run.items[index], key, is_left_run);
    if (is_before)
      low = index + 1;
    else
      high = index;
    if (is_before == from_end)
      break;
  }
  while (low < high) {
    ptrdiff_t middle = low + (high - low) / 2;
    if (goes_before_key(s, &run.items[middle], key, is_left_run))
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

// The shorter run is moved out of the way, and the merge starts at the end where that leaves room.
typedef struct {
  sort_run left, right; // what remains of them
  sort_run room;        // the places that remain to be filled
  sort_run *moved, *unmoved;
  bool backward;
} sort_merge;

static const sort_item *merge_head(const sort_merge *m, const sort_run *run) {
  return &run->items[m->backward ? run->count - 1 : 0];
}

// Returns whether there is more to compare: the last of the moved run is known to come last.
static inline bool merge_take(sort_merge *m, sort_run *run, ptrdiff_t count) {
  assert(count <= run->count);
  run->count -= count;
  m->room.count -= count;
  if (m->backward) {
    memmove(m->room.items + m->room.count, run->items + run->count, count * sizeof(sort_item));
  } else {
    memmove(m->room.items, run->items, count * sizeof(sort_item));
    m->room.items += count;
    run->items += count;
  }
  return m->unmoved->count > 0 && m->moved->count > 1;
}

// Until one run has won often enough in a row. Returns as merge_take does.
static bool merge_singly(sorter *s, sort_merge *m) {
  sort_run *last = NULL;
  for (ptrdiff_t streak = 0; streak < s->gallop_threshold;) {
    bool is_inverted = sorts_before(s, merge_head(m, &m->right), merge_head(m, &m->left));
    sort_run *winner = is_inverted ? m->unmoved : m->moved;
    if (!merge_take(m, winner, 1))
      return false;
    streak = winner == last ? streak + 1 : 1;
    last = winner;
  }
  return true;
}

// Until galloping stops paying. Returns as merge_take does.
static bool merge_galloping(sorter *s, sort_merge *m) {
  s->gallop_threshold++;
  for (bool pays = true; pays;) {
    pays = false;
    s->gallop_threshold -= s->gallop_threshold > 1;
    for (int side = 0; side < 2; side++) {
      sort_run *run = side == 0 ? &m->left : &m->right, *other = side == 0 ? &m->right : &m->left;
      ptrdiff_t before = gallop(s, *run, merge_head(m, other), side == 0, m->backward);
      ptrdiff_t count = m->backward ? run->count - before : before;
      if (!merge_take(m, run, count) || !merge_take(m, other, 1))
        return false;
      pays |= count >= SORT_GALLOP_STREAK;
    }
  }
  s->gallop_threshold++;
  return true;
}

static void merge_neighbours(sorter *s, sort_run left, sort_run right) {
  assert(left.items + left.count == right.items);
  ptrdiff_t in_place = gallop(s, left, &right.items[0], true, false);
  left.items += in_place;
  left.count -= in_place;
  if (left.count == 0)
    return;
  right.count = gallop(s, right, &left.items[left.count - 1], false, true);
  if (right.count == 0)
    return;

  sort_merge m = {left, right, {left.items, left.count + right.count}, NULL, NULL, false};
  m.backward = left.count > right.count;
  m.moved = m.backward ? &m.right : &m.left;
  m.unmoved = m.backward ? &m.left : &m.right;
  m.moved->items = memcpy(s->spare, m.moved->items, m.moved->count * sizeof(sort_item));
  bool has_more = merge_take(&m, m.unmoved, 1);
  while (has_more)
    has_more = merge_singly(s, &m) && merge_galloping(s, &m);
  merge_take(&m, m.unmoved, m.unmoved->count);
  merge_take(&m, m.moved, m.moved->count);
  assert(m.room.count == 0);
}

// Whether the run at `index` is no longer than the two after it.
static bool is_run_too_short(const sorter *s, int index) {
  return index >= 0 && s->runs[index].count <= s->runs[index + 1].count + s->runs[index + 2].count;
}

static void merge_pending_runs(sorter *s, bool is_last) {
  sort_run *runs = s->runs;
  while (s->run_count > 1) {
    int at = s->run_count - 2;
    if (is_last || is_run_too_short(s, at - 1) || is_run_too_short(s, at - 2))
      at -= at > 0 && runs[at - 1].count < runs[at + 1].count;
    else if (runs[at].count > runs[at + 1].count)
      return;
    merge_neighbours(s, runs[at], runs[at + 1]);
    runs[at].count += runs[at + 1].count;
    runs[at + 1] = runs[--s->run_count];
  }
}

static void timsort(sorter *s, sort_item *items, ptrdiff_t count) {
  if (count < SORT_MIN_FOR_RUNS) {
    sort_by_insertion(s, items, 1, count);
    return;
  }
  ptrdiff_t shortest = count;
  while (shortest > SORT_MAX_INSERTED)
    shortest = (shortest + 1) / 2;
  while (count > 0 && !s->failed) {
    ptrdiff_t sorted = find_run(s, items, count);
    ptrdiff_t length = max_int64(sorted, min_int64(shortest, count));
    sort_by_insertion(s, items, sorted, length);
    assert(s->run_count < SORT_MAX_RUNS);
    s->runs[s->run_count++] = (sort_run){items, length};
    merge_pending_runs(s, false);
    items += length;
    count -= length;
  }
  merge_pending_runs(s, true);
}

static int sort_items(JSContext *ctx, JSValueConst comparator, sort_run all) {
  if (all.count < 2)
    return 0;
  for (ptrdiff_t i = 0; JS_IsUndefined(comparator) && i < all.count; i++) {
    JSValue text = JS_ToString(ctx, all.items[i].value);
    if (JS_IsException(text))
      return -1;
    all.items[i].text = JS_VALUE_GET_STRING(text);
  }
  sorter s = {.ctx = ctx, .comparator = comparator, .gallop_threshold = SORT_GALLOP_STREAK};
  if (all.count > SORT_MAX_INSERTED) {
    s.spare = js_malloc(ctx, all.count / 2 * sizeof(sort_item));
    if (s.spare == NULL)
      return -1;
  }
  timsort(&s, all.items, all.count);
  js_free(ctx, s.spare);
  return s.failed ? -1 : 0;
}

// Returns how many elements are present, of which `all` leaves out the undefined ones, or -1.
static int64_t gather_sort_items(JSContext *ctx, JSValueConst array, int64_t length,
                                 sort_run *all) {
  int64_t present = 0;
  ptrdiff_t capacity = 0;
  for (int64_t i = 0; i < length; i++) {
    if (all->count == capacity) {
      capacity = min_int64(2 * capacity + 64, length);
      sort_item *items = js_realloc(ctx, all->items, capacity * sizeof(sort_item));
      if (items == NULL)
        return -1;
      all->items = items;
    }
    JSValue value;
    int found = JS_TryGetPropertyInt64(ctx, array, i, &value);
    if (found < 0)
      return -1;
    present += found;
    if (found && !JS_IsUndefined(value))
      all->items[all->count++] = (sort_item){value, NULL};
  }
  return present;
}

static int sort_elements(JSContext *ctx, JSValueConst array, JSValueConst comparator) {
  int64_t length;
  if (js_get_length64(ctx, &length, array) < 0)
    return -1;
  if (length < 2)
    return 0;
  sort_run all = {NULL, 0};
  int64_t present = gather_sort_items(ctx, array, length, &all);
  int status = present < 0 ? -1 : sort_items(ctx, comparator, all);
  for (int64_t i = 0; i < length && status >= 0; i++) {
    JSValue value = i < all.count ? js_dup(all.items[i].value) : JS_UNDEFINED;
    status = i < present ? JS_SetPropertyInt64(ctx, array, i, value)
                         : JS_DeletePropertyInt64(ctx, array, i, JS_PROP_THROW);
  }
  for (ptrdiff_t i = 0; i < all.count; i++) {
    JS_FreeValue(ctx, all.items[i].value);
    if (all.items[i].text != NULL)
      JS_FreeValue(ctx, JS_MKPTR(JS_TAG_STRING, all.items[i].text));
  }
  js_free(ctx, all.items);
  return status;
}

static JSValue js_array_sort(JSContext *ctx, JSValueConst this_val, int argc, JSValueConst *argv) {
  if (!JS_IsUndefined(argv[0]) && check_function(ctx, argv[0]) < 0)
    return JS_EXCEPTION;
  JSValue array = JS_ToObject(ctx, this_val);
  if (JS_IsException(array) || sort_elements(ctx, array, argv[0]) >= 0)
    return array;
  JS_FreeValue(ctx, array);
  return JS_EXCEPTION;
}
