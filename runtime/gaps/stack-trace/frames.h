/* Turns the engine's backtrace into V8's form. */
#ifndef RT_GAPS_STACK_TRACE_FRAMES_H
#define RT_GAPS_STACK_TRACE_FRAMES_H

#include <stdbool.h>
#include <stdio.h>

typedef struct {
  const char *name; /* none of these is NUL-terminated */
  int name_length;  /* 0 for an anonymous function */
  const char *file; /* NULL for a native function */
  int file_length;
  long line;
  long column;
} rt_frame;

/* Reads the line at `*cursor` and moves past it. False at the end. */
bool rt_frame_read(const char **cursor, rt_frame *frame);

bool rt_frame_is_named(const rt_frame *frame, const char *name);

/* Writes up to `limit` frames, each after a line break. */
void rt_frames_write(FILE *output, const char *backtrace, int limit);

#endif
