#include "bind/timers/lists.h"

#include "core/heap.h"

/* Every list is in a binary heap and in a hash table, each of `capacity` slots. */
static _Thread_local timer_list **heap, **buckets;
static _Thread_local size_t count, capacity;
static _Thread_local uint64_t next_sequence;

static bool precedes(const timer_list *a, const timer_list *b) {
  return a->deadline_ms != b->deadline_ms ? a->deadline_ms < b->deadline_ms
                                          : a->sequence < b->sequence;
}

static void place(timer_list *list, size_t index) {
  heap[index] = list;
  list->heap_index = index;
}

/* Puts `list` where it belongs, starting from the free slot at `index`. */
static void sift(timer_list *list, size_t index) {
  for (; index > 0 && precedes(list, heap[(index - 1) / 2]); index = (index - 1) / 2) {
    place(heap[(index - 1) / 2], index);
  }
  for (size_t child; (child = 2 * index + 1) < count; index = child) {
    if (child + 1 < count && precedes(heap[child + 1], heap[child]))
      child++;
    if (!precedes(heap[child], list))
      break;
    place(heap[child], index);
  }
  place(list, index);
}

/* The pointer that leads to a duration's list, or that would. */
static timer_list **find(uint32_t duration_ms) {
  timer_list **link = &buckets[(duration_ms * UINT64_C(0x9e3779b97f4a7c15) >> 32) & (capacity - 1)];
  while (*link != NULL && (*link)->duration_ms != duration_ms)
    link = &(*link)->next_in_bucket;
  return link;
}

static void grow(void) {
  capacity = capacity == 0 ? 16 : 2 * capacity;
  size_t size = capacity * sizeof(void *);
  heap = rt_must_realloc(heap, size);
  buckets = memset(rt_must_realloc(buckets, size), 0, size);
  for (size_t i = 0; i < count; i++) {
    heap[i]->next_in_bucket = NULL;
    *find(heap[i]->duration_ms) = heap[i];
  }
}

timer_list *timer_list_for(uint32_t duration_ms, uint64_t deadline_ms) {
  if (count == capacity)
    grow();
  timer_list **link = find(duration_ms);
  if (*link != NULL)
    return *link;
  timer_list *list = *link = rt_must_realloc(NULL, sizeof *list);
  *list = (timer_list){
      .duration_ms = duration_ms, .deadline_ms = deadline_ms, .sequence = next_sequence++};
  ring_init(&list->timers);
  sift(list, count++);
  return list;
}

timer_list *timer_list_at(size_t index) {
  return index < count ? heap[index] : NULL;
}

timer_list *timer_list_first(void) {
  return count > 0 ? heap[0] : NULL;
}

void timer_list_postpone(timer_list *list, uint64_t deadline_ms) {
  list->deadline_ms = deadline_ms;
  list->sequence = next_sequence++;
  sift(list, list->heap_index);
}

void timer_list_free(timer_list *list) {
  *find(list->duration_ms) = list->next_in_bucket;
  timer_list *last = heap[--count];
  if (last != list)
    sift(last, list->heap_index);
  js_free(rt_context(), list);
}
