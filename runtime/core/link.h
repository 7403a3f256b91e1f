/* Lists whose items have `next`, and `link`: the address of the pointer that leads to them. */
#ifndef RT_CORE_LINK_H
#define RT_CORE_LINK_H

#define RT_LINK(head, item)                                                                        \
  do {                                                                                             \
    (item)->next = *(head);                                                                        \
    (item)->link = (head);                                                                         \
    if ((item)->next != NULL)                                                                      \
      (item)->next->link = &(item)->next;                                                          \
    *(head) = (item);                                                                              \
  } while (0)

#define RT_UNLINK(item)                                                                            \
  do {                                                                                             \
    *(item)->link = (item)->next;                                                                  \
    if ((item)->next != NULL)                                                                      \
      (item)->next->link = (item)->link;                                                           \
    (item)->link = NULL;                                                                           \
  } while (0)

#endif
