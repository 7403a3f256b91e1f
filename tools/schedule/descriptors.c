// Descriptors' events under a schedule. One that is held back simply stays ready in the kernel.
//
// A network may delay any one connection. Nothing delays a pipe, a signal or a file's event but the
// process at the other end, so these wait only if there is one, and never far behind each other.
#include <stdlib.h>
#include <string.h>

#include "loop/handle.h"
#include "loop/state.h"
#include "schedule/scheduler.h"

typedef struct {
  gy_candidate step;
  struct epoll_event event;
  const uv_handle_t *handle; // null for the library's own descriptors
  bool is_local, is_overtaken;
  unsigned deliveries; // under this event's tag
  unsigned long seen_in, taken_in;
} descriptor;

static _Thread_local descriptor **descriptors; // by number
static _Thread_local size_t capacity;
static _Thread_local unsigned long looks, turn = 1;

static void look_for_events(gy_poll *phase) {
  struct epoll_event events[GY_EVENTS_PER_WAIT];
  gy_descriptors_refresh(phase, events, gy_wait_for_events(phase->loop, events, 0));
}

static void take_event(gy_poll *phase, gy_candidate *step);

GY_VARIATION(io, look_for_events, take_event);

static descriptor *descriptor_at(gy_list *link) {
  gy_candidate *step = GY_OWNER(link, gy_candidate, link);
  return step->variation == &io_variation ? step->subject : NULL;
}

static void add_to_batch(gy_poll *phase, descriptor *ready) {
  ready->taken_in = turn;
  phase->batch[phase->count++] = ready->event;
}

static int count_children(uv_loop_t *loop) {
  int count = 0;
  GY_LIST_EACH(link, &loop->handle_queue) {
    count += gy_handle_at(link)->type == UV_PROCESS && uv_is_active(gy_handle_at(link));
  }
  return count;
}

static void take_event(gy_poll *phase, gy_candidate *step) {
  descriptor *ready = step->subject;
  gy_handle_note *note = ready->handle != NULL ? gy_note_of(ready->handle) : NULL;
  if (note != NULL)
    note->events++;
  ready->deliveries++;
  add_to_batch(phase, ready);
  phase->has_step = true;
  // A child's pipes are ready before its exit is, unless the loop learns of that with another's.
  bool may_trail = ready->is_local && count_children(phase->loop) > 1;
  GY_LIST_EACH(link, &gy_self->candidates) {
    descriptor *other = descriptor_at(link);
    if (other != NULL && ready->is_local && other->is_local)
      *(may_trail ? &other->is_overtaken : &other->step.is_due_this_turn) = true;
  }
}

static descriptor *descriptor_of(size_t fd) {
  if (fd >= capacity) {
    descriptors = gy_must_have(reallocarray(descriptors, 2 * fd + 1, sizeof(descriptor *)));
    for (; capacity <= 2 * fd; capacity++)
      descriptors[capacity] = NULL;
  }
  if (descriptors[fd] == NULL) {
    descriptors[fd] = gy_must_have(calloc(1, sizeof(descriptor)));
    gy_list_init(&descriptors[fd]->step.link);
  }
  return descriptors[fd];
}

static const uv_handle_t *handle_of(uv_loop_t *loop, const gy_watcher *watcher) {
  GY_LIST_EACH(link, &loop->handle_queue) {
    if (gy_handle_watcher(gy_handle_at(link)) == watcher)
      return gy_handle_at(link);
  }
  return NULL;
}

static void name_event(descriptor *ready, const gy_watcher *watcher) {
  const gy_handle_note *note = ready->handle != NULL ? gy_note_of(ready->handle) : NULL;
  ready->step.origin = note != NULL ? note->origin : 0;
  if (gy_plan.is_version_1)
    gy_format(ready->step.event, GY_NAME_SIZE, "%u.%u", watcher->serial, ready->deliveries + 1);
  else if (note != NULL)
    gy_format(ready->step.event, GY_NAME_SIZE, "%s.%u", note->name, note->events + 1);
  else
    gy_name_next(ready->step.event, ready->step.kind, &(gy_site){0});
}

static void offer(descriptor *ready, const gy_watcher *watcher) {
  const uv_handle_t *handle = ready->handle;
  const char *own_kind = watcher->traits & GY_WATCH_LAST ? "signal" : "fs_event";
  bool is_file_event = handle == NULL && !(watcher->traits & GY_WATCH_LAST);
  ready->is_overtaken = false;
  ready->is_local = !gy_plan.is_version_1 &&
                    (handle == NULL || (handle->type != UV_TCP && handle->type != UV_UDP));
  ready->step = (gy_candidate){
      .variation = &io_variation,
      .subject = ready,
      .kind = handle != NULL ? uv_handle_type_name(handle->type) : own_kind,
      // A local connection reaches the listener no later than its client learns of it.
      .is_due_this_turn = (handle != NULL && gy_is_listener(handle)) ||
                          (ready->is_local && (is_file_event || !gy_has_company())),
  };
  name_event(ready, watcher);
  gy_steps_offer(&ready->step);
}

static void notice(gy_poll *phase, const gy_watcher *watcher, struct epoll_event event) {
  descriptor *ready = descriptor_of(watcher->fd);
  if (ready->event.data.u64 != event.data.u64) {
    gy_list_remove(&ready->step.link);
    ready->deliveries = 0;
    ready->handle = handle_of(phase->loop, watcher);
  }
  ready->event = event;
  ready->seen_in = looks;
  if (gy_list_is_linked(&ready->step.link) || ready->taken_in == turn)
    return;
  if (ready->handle == NULL || !gy_is_runners(ready->handle))
    offer(ready, watcher);
  else if (phase->count < GY_EVENTS_PER_WAIT - 1)
    add_to_batch(phase, ready);
}

void gy_descriptors_refresh(gy_poll *phase, const struct epoll_event *events, int count) {
  if (count < 0)
    return;
  const gy_loop_state *state = gy_state(phase->loop);
  looks++;
  for (int i = 0; i < count; i++) {
    const gy_watcher *watcher = gy_watcher_by_tag(phase->loop, events[i].data.u64);
    if (watcher == &state->wake_watcher)
      phase->is_woken |= atomic_load(&state->is_woken);
    else if (watcher != NULL)
      notice(phase, watcher, events[i]);
  }
  for (gy_list *next, *link = gy_self->candidates.next; link != &gy_self->candidates; link = next) {
    next = link->next;
    descriptor *held = descriptor_at(link);
    if (held != NULL && held->seen_in != looks) {
      gy_log_step(gy_self->scope, (gy_step){"io", held->step.event, held->step.kind, "gone",
                                            .waited = held->step.waited});
      gy_list_remove(link);
    }
  }
}

void gy_descriptors_end_turn(void) {
  turn++;
  GY_LIST_EACH(link, &gy_self->candidates) {
    descriptor *held = descriptor_at(link);
    if (held != NULL && held->is_overtaken)
      held->step.is_due_this_turn = true;
  }
}

bool gy_descriptors_is_held(int fd) {
  return gy_list_is_linked(&descriptor_of(fd)->step.link);
}

void gy_descriptors_free(void) {
  while (capacity > 0)
    free(descriptors[--capacity]);
  free(descriptors);
  descriptors = NULL;
}
