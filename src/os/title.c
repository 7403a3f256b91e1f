// The title that `ps` shows is the memory in which the kernel put main's arguments.
#include "os/title.h"

#include <string.h>
#include <sys/prctl.h>
#include <uv.h>

#include "base/alloc.h"
#include "base/output.h"

static struct {
  pthread_mutex_t lock;
  char *text; // null until uv_setup_args
  size_t capacity;
  char **arguments; // the copy that the program uses; one block
} title = {.lock = PTHREAD_MUTEX_INITIALIZER};

static char **copy_arguments(int count, char **arguments) {
  size_t size = (count + 1) * sizeof *arguments;
  for (int i = 0; i < count; i++)
    size += strlen(arguments[i]) + 1;
  char **copy = gy_malloc(size);
  if (copy == NULL)
    return NULL;
  char *cursor = (char *)(copy + count + 1);
  for (int i = 0; i < count; i++) {
    copy[i] = cursor;
    cursor = stpcpy(cursor, arguments[i]) + 1;
  }
  copy[count] = NULL;
  return copy;
}

// A program may have replaced some arguments, so only those still in one piece are ours to reuse.
static size_t contiguous_size(int count, char **arguments) {
  size_t size = 0;
  for (int i = 0; i < count && arguments[i] == arguments[0] + size; i++)
    size += strlen(arguments[i]) + 1;
  return size;
}

char **uv_setup_args(int argc, char **argv) {
  char **copy = argc > 0 ? copy_arguments(argc, argv) : NULL;
  if (copy == NULL)
    return argv;
  uv_mutex_lock(&title.lock);
  title.text = argv[0];
  title.capacity = contiguous_size(argc, argv);
  title.arguments = copy;
  uv_mutex_unlock(&title.lock);
  return copy;
}

int uv_set_process_title(const char *text) {
  uv_mutex_lock(&title.lock);
  bool is_set_up = title.text != NULL;
  if (is_set_up) {
    size_t length = strnlen(text, title.capacity - 1);
    memmove(title.text, text, length);
    memset(title.text + length, 0, title.capacity - length);
    prctl(PR_SET_NAME, title.text); // what `top` shows
  }
  uv_mutex_unlock(&title.lock);
  return is_set_up ? 0 : UV_ENOBUFS;
}

int uv_get_process_title(char *buffer, size_t size) {
  if (buffer == NULL || size == 0)
    return UV_EINVAL;
  uv_mutex_lock(&title.lock);
  int error = title.text != NULL ? gy_output_string(title.text, buffer, &size) : UV_ENOBUFS;
  uv_mutex_unlock(&title.lock);
  return error;
}

void gy_title_release(void) {
  uv_mutex_lock(&title.lock);
  gy_free(title.arguments);
  title.arguments = NULL;
  title.text = NULL;
  uv_mutex_unlock(&title.lock);
}
