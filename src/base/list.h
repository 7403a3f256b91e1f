// Intrusive circular lists. A link that is in no list points to itself.
#ifndef GYRE_BASE_LIST_H
#define GYRE_BASE_LIST_H

#include <assert.h>
#include <stdbool.h>
#include <stddef.h>

#include "uv/types.h"

typedef struct gy_list gy_list;

// The `type` whose `member` is at `pointer`.
#define GY_OWNER(pointer, type, member) ((type *)((char *)(pointer)-offsetof(type, member)))

// The body must not remove `link`.
#define GY_LIST_EACH(link, list)                                                                   \
  for (gy_list * (link) = (list)->next; (link) != (list); (link) = (link)->next)

static inline void gy_list_init(gy_list *list) {
  list->next = list->prev = list;
}

static inline bool gy_list_is_empty(const gy_list *list) {
  return list->next == list;
}

static inline bool gy_list_is_linked(const gy_list *link) {
  return link->next != link;
}

static inline void gy_list_append(gy_list *list, gy_list *link) {
  link->next = list;
  link->prev = list->prev;
  list->prev->next = link;
  list->prev = link;
}

static inline void gy_list_prepend(gy_list *list, gy_list *link) {
  gy_list_append(list->next, link);
}

// Harmless on a link that is in no list.
static inline void gy_list_remove(gy_list *link) {
  link->prev->next = link->next;
  link->next->prev = link->prev;
  gy_list_init(link);
}

// Removes and returns the first link, or returns NULL.
static inline gy_list *gy_list_shift(gy_list *list) {
  gy_list *first = list->next;
  if (first == list)
    return NULL;
  list->next = first->next;
  first->next->prev = list;
  gy_list_init(first);
  return first;
}

// Moves all of `from` to the end of `list`.
static inline void gy_list_append_all(gy_list *list, gy_list *from) {
  if (gy_list_is_empty(from))
    return;
  from->next->prev = list->prev;
  list->prev->next = from->next;
  from->prev->next = list;
  list->prev = from->prev;
  gy_list_init(from);
}

// Makes `batch` a new list of all that `from` held. Draining such a batch with gy_list_shift() is
// safe while callbacks add to `from` and remove from either.
static inline void gy_list_take(gy_list *batch, gy_list *from) {
  gy_list_init(batch);
  gy_list_append_all(batch, from);
}

typedef bool gy_list_order(const gy_list *a, const gy_list *b);

// A stable merge sort, which takes linear time on a list that is in order already.
void gy_list_sort(gy_list *list, gy_list_order *precedes);

#endif
