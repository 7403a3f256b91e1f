// The events from which a step-through is made. They cost a stack each, so only a run's start has
// them.
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "record/output.h"
#include "record/recorder.h"

enum {
  MAX_STEPS = 40000
};

bool gy_record_wants_steps(gy_recorder *recorder) {
  if (recorder->steps < MAX_STEPS && gyre_record_wants_detail())
    return true;
  if (recorder->steps > 0 && recorder->steps <= MAX_STEPS) {
    recorder->steps = MAX_STEPS + 1;
    gy_record_finding(recorder, &(gy_event){gy_record_now_us(), .type = GY_EVENT_STEPS_END});
  }
  return false;
}

gyre_text gy_record_present_stack(gy_recorder *recorder) {
  return recorder->present_stack != NULL && gy_record_wants_steps(recorder)
             ? recorder->present_stack()
             : 0;
}

void gy_record_step(gy_recorder *recorder, gy_event event) {
  if (!gy_record_wants_steps(recorder))
    return;
  recorder->steps++;
  event.start_us = event.start_us != 0 ? event.start_us : gy_record_now_us();
  gy_record_finding(recorder, &event);
}

static bool goes_to_output(int fd) {
  struct stat own, output;
  return fd == STDOUT_FILENO || (fstatat(fd, "", &own, AT_EMPTY_PATH) == 0 &&
                                 fstatat(STDOUT_FILENO, "", &output, AT_EMPTY_PATH) == 0 &&
                                 own.st_dev == output.st_dev && own.st_ino == output.st_ino);
}

void gy_record_print(int fd, size_t length) {
  gy_recorder *recorder = gy_this_recorder();
  if (recorder == NULL || recorder->depth == 0 || !gy_record_wants_steps(recorder))
    return;
  bool is_caught = gy_record_options.flags & GYRE_RECORD_OUTPUT && goes_to_output(fd);
  uint64_t end = is_caught ? gy_output_bytes() : 0;
  is_caught = end >= length && end <= UINT32_MAX;
  gy_record_step(recorder,
                 (gy_event){.origin = gy_record_present_stack(recorder),
                            .type = GY_EVENT_PRINT,
                            .print = {is_caught ? end - length : 0, is_caught ? length : 0}});
}
