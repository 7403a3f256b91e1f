#include "inject.h"

#include <limits.h>
#include <stdatomic.h>
#include <sys/epoll.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include "support.h"

typedef enum {
  ONE_FAILURE,
  LASTING_FAILURE,
  INTERRUPTION,
  SHORT_TRANSFER,
  KIND_COUNT,
} fault_kind;

enum {
  EXIT_NO_FAULT = 42,
  // What else a call can do besides fail.
  INTERRUPTIBLE = 1 << INTERRUPTION,
  PARTIAL = 1 << SHORT_TRANSFER, // its third argument is a length
};

static fault_kind kind;
static atomic_long blocks;

typedef struct {
  atomic_long calls_left;
  const char *_Atomic struck;
} countdown;

// An attempt's is in shared memory, since the fault may strike in a child that it has forked.
static countdown *fault = &(countdown){.calls_left = -1};

static bool strikes(const char *name, int error, int traits) {
  bool applies = kind == ONE_FAILURE || kind == LASTING_FAILURE ? error != 0 : traits & 1 << kind;
  if (!applies || fault->calls_left < 0)
    return applies && fault_is_lasting();
  if (fault->calls_left-- != 0)
    return false;
  fault->struck = name;
  return true;
}

bool fault_is_lasting(void) {
  return kind == LASTING_FAILURE && fault->struck != NULL;
}

// The linker sends the library's calls here; test/CMakeLists.txt reads the list. They all take
// integers and pointers, so one signature serves.
#define WRAPPER(name, error, traits, failure)                                                      \
  long __real_##name(long, long, long, long, long, long);                                          \
  long __wrap_##name(long, long, long, long, long, long);                                          \
  long __wrap_##name(long a, long b, long c, long d, long e, long f) {                             \
    if (!strikes(#name, error, traits))                                                            \
      return __real_##name(a, b, c, d, e, f);                                                      \
    if (kind == SHORT_TRANSFER)                                                                    \
      return __real_##name(a, b, (c + 1) / 2, d, e, f);                                            \
    errno = kind == INTERRUPTION ? EINTR : (error);                                                \
    return (failure);                                                                              \
  }
#define WRAP(name, error, traits) WRAPPER(name, error, traits, -1)
#define WRAP_RETURNING(name, error, failure) WRAPPER(name, error, 0, failure)

// clang-format off
WRAP(accept4, EMFILE, INTERRUPTIBLE)
WRAP(bind, ENOBUFS, 0)
WRAP(connect, EADDRNOTAVAIL, INTERRUPTIBLE)
WRAP(copy_file_range, ENOSPC, INTERRUPTIBLE)
WRAP(epoll_create1, EMFILE, 0)
WRAP(epoll_pwait, 0, INTERRUPTIBLE)
WRAP(eventfd, EMFILE, 0)
WRAP(eventfd_write, 0, INTERRUPTIBLE)
WRAP(fchmod, EIO, INTERRUPTIBLE)
WRAP(fsync, ENOSPC, INTERRUPTIBLE)
WRAP(ftruncate, EIO, INTERRUPTIBLE)
WRAP(getifaddrs, ENOMEM, 0)
WRAP(getrandom, ENOSYS, INTERRUPTIBLE)
WRAP(getsockname, ENOBUFS, 0)
WRAP(getsockopt, ENOBUFS, 0)
WRAP(gy_statx, ENOMEM, INTERRUPTIBLE)
WRAP(inotify_add_watch, ENOSPC, 0)
WRAP(inotify_init1, EMFILE, 0)
WRAP(ioctl, ENOMEM, INTERRUPTIBLE)
WRAP(listen, EADDRINUSE, 0)
WRAP(mkdir, ENOSPC, INTERRUPTIBLE)
WRAP(open, EMFILE, INTERRUPTIBLE)
WRAP(pipe2, EMFILE, 0)
WRAP(pread, EIO, 0)
WRAP(preadv, EIO, 0)
WRAP(pwritev, ENOSPC, INTERRUPTIBLE | PARTIAL)
WRAP(read, 0, INTERRUPTIBLE)
WRAP(readlink, EIO, 0)
WRAP(recv, ECONNRESET, INTERRUPTIBLE | PARTIAL)
WRAP(recvmsg, ENOMEM, INTERRUPTIBLE)
WRAP(scandir, EMFILE, INTERRUPTIBLE)
WRAP(send, ECONNRESET, INTERRUPTIBLE | PARTIAL)
WRAP(sendfile, ENOSPC, INTERRUPTIBLE)
WRAP(sendmmsg, ENOMEM, INTERRUPTIBLE | PARTIAL)
WRAP(sendmsg, ENOMEM, INTERRUPTIBLE)
WRAP(setsockopt, ENOBUFS, 0)
WRAP(shutdown, ENOTCONN, 0)
WRAP(socket, EMFILE, 0)
WRAP(socketpair, EMFILE, 0)
WRAP(statfs, EIO, INTERRUPTIBLE)
WRAP(waitpid, 0, INTERRUPTIBLE)
WRAP(writev, ENOSPC, INTERRUPTIBLE | PARTIAL)
WRAP_RETURNING(opendir, EMFILE, 0)
WRAP_RETURNING(pthread_create, EAGAIN, EAGAIN)
WRAP_RETURNING(io_uring_get_events, EPERM, -EPERM)
WRAP_RETURNING(io_uring_queue_init, EPERM, -EPERM)
WRAP_RETURNING(io_uring_submit, EBUSY, -EBUSY)
// clang-format on

int __real_epoll_ctl(int epoll_fd, int operation, int fd, void *event);
int __wrap_epoll_ctl(int epoll_fd, int operation, int fd, void *event);

// Only adding needs memory.
int __wrap_epoll_ctl(int epoll_fd, int operation, int fd, void *event) {
  if (operation != EPOLL_CTL_ADD || !strikes("epoll_ctl", ENOSPC, 0))
    return __real_epoll_ctl(epoll_fd, operation, fd, event);
  errno = ENOSPC;
  return -1;
}

ssize_t __real_write(int fd, const void *bytes, size_t length);
ssize_t __wrap_write(int fd, const void *bytes, size_t length);

// A pipe takes a small write whole, or waits.
ssize_t __wrap_write(int fd, const void *bytes, size_t length) {
  struct stat status;
  bool is_atomic = length <= PIPE_BUF && fstat(fd, &status) == 0 && S_ISFIFO(status.st_mode);
  if (!strikes("write", is_atomic ? 0 : ENOSPC, INTERRUPTIBLE | (is_atomic ? 0 : PARTIAL)))
    return __real_write(fd, bytes, length);
  if (kind == SHORT_TRANSFER)
    return __real_write(fd, bytes, (length + 1) / 2);
  errno = kind == INTERRUPTION ? EINTR : ENOSPC;
  return -1;
}

static void *faulty_realloc(void *memory, size_t size) {
  if (strikes("an allocation", ENOMEM, 0))
    return NULL;
  blocks += memory == NULL;
  return realloc(memory, size);
}

static void *faulty_malloc(size_t size) {
  return faulty_realloc(NULL, size);
}

static void *faulty_calloc(size_t count, size_t size) {
  void *memory = faulty_malloc(count * size);
  return memory != NULL ? memset(memory, 0, count * size) : NULL;
}

static void counted_free(void *memory) {
  blocks--;
  free(memory);
}

static _Noreturn void attempt(bool (*scenario)(void), long calls) {
  char folder[] = "XXXXXX";
  CHECK(mkdtemp(folder) != NULL && chdir(folder) == 0);
  CHECK_OK(uv_replace_allocator(faulty_malloc, faulty_realloc, faulty_calloc, counted_free));
  int descriptors = count_descriptors();
  alarm(10);
  fault = mmap(NULL, sizeof *fault, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  CHECK(fault != MAP_FAILED);
  fault->calls_left = calls;
  bool completed = LOOP != NULL && scenario();
  uv_library_shutdown();
  fault->calls_left = -1;
  bool is_harmless = fault->struck == NULL || kind == INTERRUPTION || kind == SHORT_TRANSFER;
  kind = ONE_FAILURE; // so that nothing fails from here on
  const char *name = fault->struck != NULL ? fault->struck : "nothing";
  int leaked = count_descriptors() - descriptors;
  if (!completed && is_harmless)
    test_fail(__FILE__, __LINE__, "it gave up after a harmless fault in %s", name);
  if (blocks != 0 || leaked != 0)
    test_fail(__FILE__, __LINE__, "%ld blocks and %d descriptors leaked after %s", blocks, leaked,
              name);
  exit(fault->struck != NULL ? 0 : EXIT_NO_FAULT);
}

void inject_every_fault(bool (*scenario)(void)) {
  long faults = 0;
  for (kind = 0; kind < KIND_COUNT; kind++) {
    for (long calls = 0;; calls++, faults++) {
      pid_t child = fork();
      if (child == 0)
        attempt(scenario, calls);
      int status = await_exit(child);
      if (status == EXIT_NO_FAULT)
        break;
      if (status != 0)
        test_fail(__FILE__, __LINE__, "exit %d with fault kind %d at call %ld", status, kind,
                  calls);
    }
  }
  CHECK(faults > 10);
}
