#include "gaps/stack-trace/frames.h"

#include <stdlib.h>
#include <string.h>

#include "gaps/gaps.h"

static const char prefix[] = "    at ";

/* Reads "FILE:LINE:COLUMN". */
static void read_place(const char *start, const char *end, rt_frame *frame) {
  const char *column = memrchr(start, ':', end - start);
  const char *line = column == NULL ? NULL : memrchr(start, ':', column - start);
  if (line != NULL && (frame->line = strtol(line + 1, NULL, 10)) > 0) {
    frame->column = strtol(column + 1, NULL, 10);
    end = line;
  }
  const char *mark = memchr(start, RT_OFFSET_MARK, end - start);
  if (mark != NULL) {
    char *comma;
    long line_offset = strtol(mark + 1, &comma, 10);
    if (frame->line == 1 && *comma == ',')
      frame->column += strtol(comma + 1, NULL, 10);
    frame->line += line_offset;
    end = mark;
  }
  frame->file = start;
  frame->file_length = end - start;
}

bool rt_frame_is_named(const rt_frame *frame, const char *name) {
  return strlen(name) == (size_t)frame->name_length &&
         memcmp(frame->name, name, frame->name_length) == 0;
}

bool rt_frame_read(const char **cursor, rt_frame *frame) {
  /* A function's name may hold a line break. */
  const char *start = strstr(*cursor, prefix);
  if (start == NULL)
    return false;
  start += sizeof prefix - 1;
  const char *end = strchrnul(start, '\n');
  *cursor = end;
  *frame = (rt_frame){.name = start};
  const char *open = end[-1] == ')' ? memmem(start, end - start, " (", 2) : NULL;
  if (open == NULL) {
    /* The place of a syntax error. */
    read_place(start, end, frame);
    return true;
  }
  frame->name_length = open - start;
  if (rt_frame_is_named(frame, "<anonymous>") || rt_frame_is_named(frame, "<eval>")) {
    frame->name_length = 0;
  }
  if (strncmp(open, " (native)", end - open) != 0)
    read_place(open + 2, end - 1, frame);
  return true;
}

/* V8 shows no frame for these, and packages count frames to find their callers. */
static bool is_hidden(const rt_frame *frame) {
  return frame->file == NULL &&
         (frame->name_length == 0 || rt_frame_is_named(frame, "call") ||
          rt_frame_is_named(frame, "apply") || rt_frame_is_named(frame, "construct"));
}

void rt_frames_write(FILE *output, const char *backtrace, int limit) {
  rt_frame frame;
  while (limit > 0 && rt_frame_read(&backtrace, &frame)) {
    if (is_hidden(&frame))
      continue;
    limit--;
    bool named = frame.name_length > 0;
    fprintf(output, "\n%s%.*s%s", prefix, frame.name_length, frame.name, named ? " (" : "");
    if (frame.file == NULL) {
      fputs("<anonymous>", output);
    } else {
      fprintf(output, "%.*s:%ld:%ld", frame.file_length, frame.file, frame.line, frame.column);
    }
    if (named)
      fputc(')', output);
  }
}
