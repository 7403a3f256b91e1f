// How a stream's bytes are divided between reads.
//
// A network may cut TCP anywhere, so that is done as it is read. A reader cannot tell where a pipe
// could have been cut, so that is done by the writer: it may pause after any write, and a write to
// a FIFO may stop at the end of a page, as when the FIFO is nearly full.
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/stat.h>

#include "os/clock.h"
#include "schedule/scheduler.h"

enum {
  PEEKED_BYTES = 16 << 10,
  TAIL_BYTES = 6,
  READERS_HEAD_START_MS = 20,
};

static bool is_inside_character(const uint8_t *bytes, long at) {
  return (bytes[at] & 0xC0) == 0x80 && bytes[at - 1] >= 0x80;
}

// The first place from `from` on that is inside a character; 0 if there is none.
static long find_character(const uint8_t *bytes, long length, long from) {
  for (long at = MAX(from, 1); at < length; at++) {
    if (is_inside_character(bytes, at))
      return at;
  }
  return 0;
}

// Near the end is in a message's body or its delimiter, which the program itself is likely to
// parse.
static long likeliest_cut(const uint8_t *bytes, long length) {
  long inside = find_character(bytes, length, 1);
  return inside != 0 ? inside : length - MIN(length / 2, TAIL_BYTES);
}

static long draw_cut(gy_choice *choice, const uint8_t *bytes, long length) {
  long anywhere = 1 + gy_draw_below(choice, length - 1);
  long inside = find_character(bytes, length, anywhere);
  switch (gy_draw_below(choice, 4)) {
  case 0: return 1 + gy_draw_below(choice, MIN(length - 1, TAIL_BYTES));
  case 1: return length - 1 - gy_draw_below(choice, MIN(length - 1, TAIL_BYTES));
  case 2: return inside != 0 ? inside : anywhere;
  default: return anywhere;
  }
}

static void log_chance(uv_stream_t *stream, const char *event, long likeliest, long cut) {
  char hint[24];
  gy_format(hint, sizeof hint, "%ld", likeliest);
  if (cut > 0)
    gy_log_departure(gy_self->scope, "split", event, "%ld", cut);
  gy_log_step(gy_self->scope, (gy_step){"split", event, uv_handle_type_name(stream->type), hint,
                                        .origin = gy_note_of((uv_handle_t *)stream)->origin});
}

static size_t cut_read(uv_stream_t *stream, const char *event, size_t size) {
  gy_choice choice;
  bool departs = gy_choose(gy_self->scope, "split", event, &choice);
  if (!departs && !gy_self->scope->is_verbose)
    return size;
  uint8_t bytes[PEEKED_BYTES];
  // A peek would take a pending error, which is the read's to report.
  int waiting = 0;
  if (ioctl(stream->io_watcher.fd, FIONREAD, &waiting) != 0 || waiting < 2)
    return size;
  long length = recv(stream->io_watcher.fd, bytes, MIN(size, sizeof bytes), MSG_PEEK);
  if (length < 2)
    return size;
  long cut = 0;
  if (departs)
    cut = choice.planned != NULL ? strtol(choice.planned, NULL, 10)
                                 : draw_cut(&choice, bytes, length);
  cut = cut < length ? cut : 0;
  log_chance(stream, event, likeliest_cut(bytes, length), cut);
  return cut > 0 ? (size_t)cut : size;
}

static size_t cut_write(uv_stream_t *stream, const char *event, size_t size) {
  struct stat status;
  if (size <= PIPE_BUF || !gy_has_company() || fstat(stream->io_watcher.fd, &status) != 0 ||
      !S_ISFIFO(status.st_mode))
    return size;
  gy_choice choice;
  long cut = gy_choose(gy_self->scope, "split", event, &choice) ? PIPE_BUF : 0;
  log_chance(stream, event, PIPE_BUF, cut);
  gy_note_of((uv_handle_t *)stream)->was_cut_short = cut > 0;
  return cut > 0 ? (size_t)cut : size;
}

// Null unless the stream is the program's, and is being varied.
static gy_handle_note *varied_note(uv_stream_t *stream) {
  const uv_handle_t *handle = (uv_handle_t *)stream;
  if (!gy_is_varying() || stream->loop != gy_self->loop || gy_is_runners(handle))
    return NULL;
  gy_handle_note *note = gy_note_of(handle);
  return note != NULL && !note->site.is_harness ? note : NULL;
}

ssize_t gy_streams_before_read(uv_stream_t *stream, size_t size) {
  gy_handle_note *note = stream->type == UV_TCP ? varied_note(stream) : NULL;
  if (note == NULL)
    return (ssize_t)size;
  char event[GY_NAME_SIZE];
  gy_format(event, sizeof event, "%s.read%u", note->name, ++note->reads);
  int fault = gy_fault_at_transfer(stream, event, false);
  return fault != 0 ? fault : (ssize_t)cut_read(stream, event, size);
}

ssize_t gy_streams_before_write(uv_stream_t *stream, size_t size) {
  gy_handle_note *note = varied_note(stream);
  if (note == NULL)
    return (ssize_t)size;
  if (note->was_cut_short)
    gy_time_pass((uint64_t)READERS_HEAD_START_MS * GY_NS_PER_MS);
  note->was_cut_short = false;
  char event[GY_NAME_SIZE];
  gy_format(event, sizeof event, "%s.write%u", note->name, ++note->writes);
  int fault = gy_fault_at_transfer(stream, event, true);
  return fault != 0 ? fault : (ssize_t)cut_write(stream, event, size);
}
