// Descriptors' events under a schedule. One that is held back simply stays ready in the kernel.
#include <stdlib.h>

#include "base/error.h"
#include "loop/handle.h"
#include "loop/state.h"
#include "record/recorder.h"
#include "schedule/scheduler.h"

typedef struct {
  gy_candidate step;
  struct epoll_event event;
  unsigned deliveries; // under this event's tag
  unsigned long seen_in, taken_in;
} descriptor;

static descriptor **descriptors; // by number
static size_t capacity;
static unsigned long looks, turn = 1;

static void look_for_events(gy_poll *phase) {
  struct epoll_event events[GY_EVENTS_PER_WAIT];
  int count = gy_wait_for_events(phase->loop, events, 0);
  phase->is_woken |= gy_descriptors_refresh(phase->loop, events, count);
}

static void add_to_batch(gy_poll *phase, gy_candidate *step) {
  descriptor *ready = step->subject;
  ready->deliveries++;
  ready->taken_in = turn;
  phase->batch[phase->count++] = ready->event;
}

GY_VARIATION(io, look_for_events, add_to_batch);

static descriptor *descriptor_of(size_t fd) {
  if (fd >= capacity) {
    descriptors = reallocarray(descriptors, 2 * fd + 1, sizeof(descriptor *));
    for (; descriptors != NULL && capacity <= 2 * fd; capacity++)
      descriptors[capacity] = NULL;
  }
  if (descriptors != NULL && descriptors[fd] == NULL &&
      (descriptors[fd] = calloc(1, sizeof(descriptor))) != NULL)
    gy_list_init(&descriptors[fd]->step.link);
  if (descriptors == NULL || descriptors[fd] == NULL)
    gy_fatal("scheduling an event", UV_ENOMEM);
  return descriptors[fd];
}

static void describe(uv_loop_t *loop, const gy_watcher *watcher, gy_candidate *step) {
  step->label = watcher->traits & GY_WATCH_LAST ? "signal" : "fs_event";
  step->origin = 0;
  step->is_due_this_turn = false;
  GY_LIST_EACH(link, &loop->handle_queue) {
    const uv_handle_t *handle = gy_handle_at(link);
    if (gy_handle_watcher(handle) == watcher) {
      step->label = uv_handle_type_name(handle->type);
      step->origin = gyre_is_recording() ? gy_notes_of_handle(handle)->origin : 0;
      // A local connection reaches the listener no later than its client learns of it.
      step->is_due_this_turn = gy_is_listener(handle);
      return;
    }
  }
}

static void notice(uv_loop_t *loop, const gy_watcher *watcher, struct epoll_event event) {
  descriptor *ready = descriptor_of(watcher->fd);
  if (ready->event.data.u64 != event.data.u64) {
    gy_list_remove(&ready->step.link);
    ready->deliveries = 0;
  }
  ready->event = event;
  ready->seen_in = looks;
  if (gy_list_is_linked(&ready->step.link) || ready->taken_in == turn)
    return;
  ready->step.variation = &io_variation;
  ready->step.subject = ready;
  snprintf(ready->step.id, GY_ID_SIZE, "io:%u.%u", watcher->serial, ready->deliveries + 1);
  describe(loop, watcher, &ready->step);
  gy_steps_offer(&ready->step);
}

bool gy_descriptors_refresh(uv_loop_t *loop, const struct epoll_event *events, int count) {
  if (count < 0)
    return false;
  bool is_woken = false;
  looks++;
  for (int i = 0; i < count; i++) {
    const gy_watcher *watcher = gy_watcher_by_tag(loop, events[i].data.u64);
    if (watcher == &gy_state(loop)->wake_watcher)
      is_woken |= atomic_load(&gy_state(loop)->is_woken);
    else if (watcher != NULL)
      notice(loop, watcher, events[i]);
  }
  for (gy_list *next, *link = gy_scheduler.candidates.next; link != &gy_scheduler.candidates;
       link = next) {
    next = link->next;
    const gy_candidate *step = GY_OWNER(link, gy_candidate, link);
    if (step->variation == &io_variation && ((descriptor *)step->subject)->seen_in != looks) {
      gy_plan_log("gone %s %s %ld %s\n", step->variation->name, step->id, step->waited,
                  step->label);
      gy_list_remove(link);
    }
  }
  return is_woken;
}

void gy_descriptors_end_turn(void) {
  turn++;
}

bool gy_descriptors_is_held(int fd) {
  return gy_list_is_linked(&descriptor_of(fd)->step.link);
}
