#include "record/output.h"

#include <fcntl.h>
#include <poll.h>
#include <stdatomic.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include "base/error.h"
#include "os/descriptor.h"

enum {
  IS_READING = 1,
  RETRY_NS = 50000,
  MAX_RETRIES = 20000, // the tool may have been stopped in the middle of a read
};

// Written by tools/launch/output.js.
typedef struct {
  _Atomic uint64_t state; // twice the bytes that the tool has read, plus IS_READING
  uint64_t inode;         // of the pipe
} read_counter;

static read_counter *counter;

void gy_output_follow_pipe(const char *path) {
  int fd = open(path, O_RDONLY | O_CLOEXEC);
  if (fd < 0)
    return;
  struct stat status;
  void *mapped = fstat(fd, &status) == 0 && status.st_size == sizeof *counter
                     ? mmap(NULL, sizeof *counter, PROT_READ, MAP_SHARED, fd, 0)
                     : MAP_FAILED;
  gy_close(fd);
  counter = mapped != MAP_FAILED ? mapped : NULL;
}

// What the tool has read, and what is still in the pipe. The sum holds if no read came between.
// The pipe's own lock puts the ioctl before or after the tool's read, and so orders the counter
// too.
static uint64_t bytes_through_pipe(void) {
  assert(counter != NULL);
  for (int tries = 0; tries < MAX_RETRIES; tries++) {
    uint64_t state = counter->state;
    int unread = 0;
    if (ioctl(STDOUT_FILENO, FIONREAD, &unread) != 0)
      return 0;
    if (!(state & IS_READING) && counter->state == state)
      return state / 2 + unread;
    ppoll(NULL, 0, &(struct timespec){.tv_nsec = RETRY_NS}, NULL);
  }
  return 0;
}

uint64_t gy_output_bytes(void) {
  // Not fstat, since tools/probe/output.c looks up its caller, which is slow.
  struct stat status;
  if (fstatat(STDOUT_FILENO, "", &status, AT_EMPTY_PATH) != 0)
    return 0;
  if (counter == NULL)
    return S_ISREG(status.st_mode) ? status.st_size : 0;
  return S_ISFIFO(status.st_mode) && status.st_ino == counter->inode ? bytes_through_pipe() : 0;
}
