#include "unseen.h"

#include <assert.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "record/notice.h"

static char tools_folder[PATH_MAX], file[PATH_MAX];

void unseen_start(void) {
  gy_notice_start();
  // GYRE_RECORD is "FLAGS STALL_US DETAIL FOLDER".
  const char *record = secure_getenv("GYRE_RECORD"), *folder = secure_getenv("GYRE_PLAN");
  int skipped = 0;
  if (record != NULL && sscanf(record, "%*u %*u %*u %n", &skipped) == 0 && skipped > 0)
    folder = record + skipped;
  if (folder != NULL && *folder != '\0' &&
      snprintf(file, sizeof file, "%s/unseen", folder) >= (int)sizeof file)
    file[0] = '\0';
  if (unseen_is_wanted())
    snprintf(tools_folder, sizeof tools_folder, "%s", folder);
}

const char *unseen_folder(void) {
  assert(unseen_is_wanted());
  return tools_folder;
}

bool unseen_is_wanted(void) {
  return file[0] != '\0';
}

bool unseen_is_shut_out(void) {
  return unseen_is_wanted() && access(file, F_OK) != 0 && errno == EACCES;
}

typedef struct {
  char text[PATH_MAX];
  size_t length;
} line;

// Cuts long text, and lets no file's name pass for a separator.
static void add(line *to, const char *text) {
  enum {
    LONGEST = 1200
  };
  size_t length = strnlen(text, LONGEST);
  assert(to->length + length < sizeof to->text);
  for (size_t i = 0; i < length; i++)
    to->text[to->length++] = text[i] == '\t' || text[i] == '\n' ? ' ' : text[i];
}

// Writing at the limit would end the program with SIGXFSZ.
static bool fits_size_limit(int fd, size_t length) {
  struct rlimit limit;
  struct stat status;
  return getrlimit(RLIMIT_FSIZE, &limit) == 0 && fstat(fd, &status) == 0 &&
         status.st_size + length <= limit.rlim_cur;
}

void unseen_append(const char *program, const char *reason, const char *library) {
  if (!unseen_is_wanted())
    return;
  line entry = {.length = 0};
  add(&entry, program);
  entry.text[entry.length++] = '\t';
  add(&entry, reason);
  if (library != NULL) {
    add(&entry, " (in ");
    add(&entry, library);
    add(&entry, ")");
  }
  entry.text[entry.length++] = '\n';
  int fd = open(file, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
  if (fd < 0) {
    gy_notice_send(entry.text, entry.length);
    return;
  }
  // One write, so that lines from several processes never mix. A failure has nobody to go to.
  if (fits_size_limit(fd, entry.length))
    (void)!write(fd, entry.text, entry.length);
  close(fd);
}
