#include "base/error.h"

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <uv.h>

#include "base/alloc.h"

#define UNLISTED "Unknown system error"

typedef struct {
  int code;
  const char *name;
  const char *message;
} listed_error;

#define LISTED_ERROR(name, message) {UV_##name, #name, message},
static const listed_error listed_errors[] = {UV_ERRNO_MAP(LISTED_ERROR)};

static const listed_error *find_listed(int code) {
  for (size_t i = 0; i < sizeof listed_errors / sizeof *listed_errors; i++) {
    if (listed_errors[i].code == code)
      return &listed_errors[i];
  }
  return NULL;
}

// Callers keep the text for as long as they like, so it is made once per code and never freed.
typedef struct unlisted_error {
  struct unlisted_error *next;
  int code;
  char text[sizeof UNLISTED " -2147483648"];
} unlisted_error;

static const char *lasting_text_of_unlisted(int code) {
  static unlisted_error *_Atomic newest;
  for (unlisted_error *seen = newest; seen != NULL; seen = seen->next) {
    if (seen->code == code)
      return seen->text;
  }
  unlisted_error *added = gy_malloc(sizeof *added);
  if (added == NULL)
    return UNLISTED;
  added->code = code;
  uv_strerror_r(code, added->text, sizeof added->text);
  added->next = newest;
  while (!atomic_compare_exchange_weak(&newest, &added->next, added))
    continue;
  return added->text;
}

const char *uv_err_name(int err) {
  const listed_error *listed = find_listed(err);
  return listed != NULL ? listed->name : lasting_text_of_unlisted(err);
}

const char *uv_strerror(int err) {
  const listed_error *listed = find_listed(err);
  return listed != NULL ? listed->message : lasting_text_of_unlisted(err);
}

static char *copy_text(const char *(*text_of)(int), int code, char *buffer, size_t size) {
  if (find_listed(code) != NULL)
    snprintf(buffer, size, "%s", text_of(code));
  else
    snprintf(buffer, size, UNLISTED " %d", code);
  return buffer;
}

char *uv_err_name_r(int err, char *buf, size_t buflen) {
  return copy_text(uv_err_name, err, buf, buflen);
}

char *uv_strerror_r(int err, char *buf, size_t buflen) {
  return copy_text(uv_strerror, err, buf, buflen);
}

int uv_translate_sys_error(int sys_errno) {
  return sys_errno > 0 ? -sys_errno : sys_errno;
}

void gy_fatal(const char *operation, int error) {
  char message[64];
  fprintf(stderr, "libgyre: %s: %s\n", operation, uv_strerror_r(error, message, sizeof message));
  abort();
}
