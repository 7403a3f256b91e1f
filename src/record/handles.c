// Notes where each handle and child comes from, and counts them.
#include <string.h>

#include "base/libc.h"
#include "record/recorder.h"

// An engine serves all the program's timers and immediates from a few handles of its own.
static gyre_text origin_for(gy_recorder *recorder, const uv_handle_t *handle) {
  bool may_be_shared =
      handle->type == UV_TIMER || handle->type == UV_CHECK || handle->type == UV_IDLE;
  return recorder == NULL || (recorder->engine != NULL && may_be_shared)
             ? 0
             : gy_record_origin(recorder, GY_FOR_HANDLE);
}

static gy_thing thing_of(const uv_handle_t *handle) {
  if (handle->type == UV_TIMER)
    return GY_THING_TIMER;
  return handle->type == UV_TCP || handle->type == UV_UDP ? GY_THING_SOCKET : GY_THING_HANDLE;
}

void gy_record_handle_opened(uv_handle_t *handle) {
  gy_recorder *recorder = gy_this_recorder();
  gyre_text origin = origin_for(recorder, handle);
  *gy_notes_of_handle(handle) = (gy_handle_notes){.origin = origin};
  if (recorder == NULL)
    return;
  __atomic_add_fetch(&gy_store->totals.handles[handle->type], 1, __ATOMIC_RELAXED);
  // Without an engine, a server's clients cannot be told from what the program opens.
  if (recorder->engine != NULL)
    gy_tally_made(recorder, thing_of(handle), origin);
}

void gy_record_handle_referenced(uv_handle_t *handle) {
  gy_notes_of_handle(handle)->last_reference = origin_for(gy_this_recorder(), handle);
}

void gy_record_handle_closed(uv_handle_t *handle) {
  gy_recorder *recorder = gy_this_recorder();
  if (recorder == NULL)
    return;
  const gy_handle_notes *notes = gy_notes_of_handle(handle);
  __atomic_sub_fetch(&gy_store->totals.handles[handle->type], 1, __ATOMIC_RELAXED);
  gy_tally_ended(recorder, thing_of(handle), notes->origin);
  if (notes->request != 0)
    recorder->connection_closed(notes->request);
  if (recorder->reading == handle)
    recorder->reading = NULL;
}

void gy_record_spawned(uv_process_t *child, const uv_process_options_t *options) {
  gy_recorder *recorder = gy_this_recorder();
  if (recorder == NULL || recorder->engine == NULL)
    return;
  gyre_text name = gy_store_passing_text(gy_base_name(options->file), SIZE_MAX);
  gy_record_finding(recorder, &(gy_event){gy_record_now_us(), .name = name,
                                          .origin = gy_notes_of_handle(child)->origin,
                                          .type = GY_EVENT_CHILD, .child.id = child->pid});
}
