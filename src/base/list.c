#include "base/list.h"

// Merges `newer` into `older`, leaving it empty.
static void merge(gy_list *older, gy_list *newer, gy_list_order *precedes) {
  for (gy_list *place = older->next; place != older && !gy_list_is_empty(newer);) {
    if (precedes(newer->next, place))
      gy_list_append(place, gy_list_shift(newer));
    else
      place = place->next;
  }
  gy_list_append_all(older, newer);
}

void gy_list_sort(gy_list *list, gy_list_order *precedes) {
  // Like the digits of a binary counter: merged[i] is empty, or made of 2^i runs.
  gy_list merged[64], run;
  size_t used = 0;
  gy_list_init(&run);
  while (!gy_list_is_empty(list)) {
    do
      gy_list_append(&run, gy_list_shift(list));
    while (!gy_list_is_empty(list) && !precedes(list->next, run.prev));

    size_t i = 0;
    for (; i < used && !gy_list_is_empty(&merged[i]); i++) {
      merge(&merged[i], &run, precedes);
      gy_list_append_all(&run, &merged[i]);
    }
    used += i == used;
    gy_list_take(&merged[i], &run);
  }
  while (used > 0)
    merge(list, &merged[--used], precedes);
}
