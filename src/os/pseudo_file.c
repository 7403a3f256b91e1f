#include "os/pseudo_file.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <uv.h>

#include "base/error.h"
#include "os/descriptor.h"

int gy_read_text(const char *path, char *text, size_t size) {
  assert(size > 0);
  int fd = GY_RETRY(open(path, O_RDONLY | O_CLOEXEC));
  if (fd < 0)
    return fd;
  size_t length = 0;
  ssize_t count;
  while ((count = GY_RETRY(read(fd, text + length, size - 1 - length))) > 0)
    length += count;
  gy_close(fd);
  text[length] = '\0';
  return (int)count;
}

static bool is_digit(char character) {
  return character >= '0' && character <= '9';
}

// strtod would expect the decimal point of the program's locale; the kernel writes a dot.
static const char *parse_decimal(const char *text, double *number) {
  double digits = 0;
  double scale = 1;
  for (; is_digit(*text); text++)
    digits = digits * 10 + (*text - '0');
  if (*text == '.') {
    for (text++; is_digit(*text); text++, scale *= 10)
      digits = digits * 10 + (*text - '0');
  }
  *number = digits / scale;
  return text;
}

int gy_read_numbers(const char *path, double *numbers, int count) {
  char text[128];
  int error = gy_read_text(path, text, sizeof text);
  if (error < 0)
    return error;
  const char *cursor = text;
  for (int i = 0; i < count; i++) {
    cursor += strspn(cursor, " ");
    if (!is_digit(*cursor))
      return UV_EINVAL;
    cursor = parse_decimal(cursor, &numbers[i]);
  }
  return 0;
}

int gy_each_line(const char *path, int (*visit)(char *line, void *context), void *context) {
  FILE *file = fopen(path, "re");
  if (file == NULL)
    return gy_last_error();
  char *line = NULL;
  size_t capacity = 0;
  int result = 0;
  while (result == 0 && getline(&line, &capacity, file) >= 0) {
    line[strcspn(line, "\n")] = '\0';
    result = visit(line, context);
  }
  if (result == 0 && !feof(file))
    result = gy_last_error();
  free(line);
  fclose(file);
  return result;
}
