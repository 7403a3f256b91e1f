// Names jobs and handles by where they are made, so that a schedule outlasts changes elsewhere.
#include <search.h>
#include <stdlib.h>
#include <string.h>

#include "record/recorder.h"
#include "schedule/scheduler.h"

typedef struct {
  char stem[GY_NAME_SIZE - 32]; // first, so that the entry compares as its text
  unsigned count;
} ordinal;

static _Thread_local void (*read_site)(gy_site *site);

void gy_schedule_read_sites_with(void (*read)(gy_site *site)) {
  read_site = read;
}

gy_site gy_present_site(void) {
  gy_site site = {0};
  if (read_site != NULL)
    read_site(&site);
  gy_make_word(site.text);
  // After a loader's job comes either its next, or whatever the program that it loaded has begun.
  bool inherits = !gy_self->site.is_harness || site.is_promise_step;
  return site.text[0] == '\0' && !site.is_harness && inherits ? gy_self->site : site;
}

static unsigned count_one(const char *stem) {
  ordinal wanted = {0};
  gy_format(wanted.stem, sizeof wanted.stem, "%s", stem);
  ordinal **found = gy_must_have(tsearch(&wanted, &gy_self->so_far.ordinals, gy_compare_texts));
  if (*found == &wanted)
    *found = memcpy(gy_must_have(malloc(sizeof wanted)), &wanted, sizeof wanted);
  return ++(*found)->count;
}

void gy_name_next(char name[GY_NAME_SIZE], const char *kind, const gy_site *site) {
  if (site->text[0] == '\0') {
    gy_format(name, GY_NAME_SIZE, "%s:%u", kind, count_one(kind));
    return;
  }
  char stem[GY_NAME_SIZE], of_file[GY_NAME_SIZE];
  gy_format(stem, sizeof stem, "%s@%s", kind, site->text);
  gy_format(of_file, sizeof of_file, "%.*s~", (int)strcspn(stem, "#"), stem);
  gy_format(name, GY_NAME_SIZE, "%s:%u~%u", stem, count_one(stem), count_one(of_file));
}

void gy_name_by_function(char key[GY_NAME_SIZE], const char *name) {
  const char *mark = strrchr(name, '~');
  size_t length = mark != NULL ? (size_t)(mark - name) : strlen(name);
  const char *rest = mark != NULL ? mark + 1 + strspn(mark + 1, "0123456789") : "";
  gy_format(key, GY_NAME_SIZE, "%.*s%s", (int)length, name, rest);
}

void gy_name_by_file(char key[GY_NAME_SIZE], const char *name) {
  const char *mark = strrchr(name, '~');
  gy_format(key, GY_NAME_SIZE, "%.*s%s", (int)strcspn(name, "#:"), name, mark != NULL ? mark : "");
}

void gy_names_forget(void) {
  tdestroy(gy_self->so_far.ordinals, free);
  gy_self->so_far.ordinals = NULL;
}

// In room that the ABI leaves unused.
static gy_handle_note **place_of_note(const uv_handle_t *handle) {
  return (gy_handle_note **)&handle->u.reserved[0];
}

// One that an earlier scope made gets its name when this one first uses it.
gy_handle_note *gy_note_of(const uv_handle_t *handle) {
  gy_handle_note *note = gy_self != NULL ? *place_of_note(handle) : NULL;
  if (note != NULL && note->named_in != gy_self->scope) {
    note->named_in = gy_self->scope;
    note->events = note->reads = note->writes = 0;
    gy_name_next(note->name, uv_handle_type_name(handle->type), &note->site);
  }
  return note;
}

void gy_names_handle_opened(uv_handle_t *handle) {
  *place_of_note(handle) = NULL;
  if (gy_self == NULL || handle->type == UV_TIMER || handle->type == UV_IDLE ||
      handle->type == UV_PREPARE || handle->type == UV_CHECK)
    return;
  gy_handle_note *note = *place_of_note(handle) = gy_must_have(calloc(1, sizeof *note));
  note->site = gy_present_site();
  // An accepted connection has none of its own, and takes its listener's.
  note->origin = gy_notes_of_handle(handle)->origin;
  note->origin = note->origin != 0 ? note->origin : gy_self->origin;
  note->is_from_test = strcmp(gy_self->scope->test, GY_NO_TEST) != 0;
  gy_note_of(handle);
}

void gy_names_handle_closed(uv_handle_t *handle) {
  free(*place_of_note(handle));
  *place_of_note(handle) = NULL;
}

// A suite's set-up often opens connections with none of its own code on the stack, so a socket is
// the runner's only if that is plain from its site.
bool gy_is_runners(const uv_handle_t *handle) {
  if (!gy_self->runs_tests)
    return false;
  const gy_handle_note *note = *place_of_note(handle);
  if (note == NULL || note->site.is_harness)
    return true;
  return !note->site.is_own && !note->is_from_test && handle->type != UV_TCP &&
         handle->type != UV_UDP;
}

void gy_names_before_call(const gy_call *call) {
  if (gy_self == NULL)
    return;
  gy_self->site = (gy_site){0};
  gy_self->origin = 0;
  gy_self->cause[0] = '\0';
  const uv_handle_t *handle = gy_call_handle(call);
  const gy_handle_note *note = handle != NULL ? gy_note_of(handle) : NULL;
  if (handle == NULL) {
    gy_jobs_before_result(call->subject);
  } else if (note != NULL && handle->type != UV_ASYNC) {
    gy_self->site = note->site;
    gy_self->origin = note->origin;
    gy_format(gy_self->cause, sizeof gy_self->cause, "%s.%u", note->name, note->events);
  }
}
