#include <limits.h>
#include <sched.h>
#include <stdatomic.h>
#include <sys/ioctl.h>

#include "base/error.h"
#include "net/stream.h"
#include "os/descriptor.h"

// What uv_tty_reset_mode() restores. A signal handler may call that, so the lock is only a flag.
static struct {
  atomic_flag lock;
  int fd;
  struct termios settings;
} first_changed = {.lock = ATOMIC_FLAG_INIT, .fd = -1};

static void lock_first_changed(void) {
  while (atomic_flag_test_and_set(&first_changed.lock))
    sched_yield();
}

static void close_tty(uv_handle_t *handle) {
  int fd = ((uv_tty_t *)handle)->io_watcher.fd;
  lock_first_changed();
  if (fd == first_changed.fd) {
    GY_RETRY(tcsetattr(fd, TCSANOW, &first_changed.settings));
    first_changed.fd = -1;
  }
  atomic_flag_clear(&first_changed.lock);
  gy_stream_close(handle);
}

// The blocking mode is shared with whoever else has this opening of the terminal, the shell for
// one. So we want our own. Opening a master again would make a new terminal.
static int reopen(int fd, int mode) {
  int number;
  char path[PATH_MAX];
  if (ioctl(fd, TIOCGPTN, &number) == 0 || ttyname_r(fd, path, sizeof path) != 0)
    return UV_ENOTSUP;
  int own = GY_RETRY(open(path, (mode & O_ACCMODE) | O_NOCTTY | O_CLOEXEC));
  // Programs set the mode through the handle, and expect the original number to follow.
  if (own >= 0)
    GY_RETRY(dup3(own, fd, fcntl(fd, F_GETFD) & FD_CLOEXEC ? O_CLOEXEC : 0));
  return own;
}

int uv_tty_init(uv_loop_t *loop, uv_tty_t *handle, uv_file fd, int readable) {
  static const gy_handle_ops ops = {UV_TTY, close_tty, gy_stream_finish, GY_STREAM_WATCHER_OFFSET};
  uv_handle_type type = uv_guess_handle(fd);
  if (type == UV_FILE || type == UV_UNKNOWN_HANDLE)
    return UV_EINVAL;
  int mode = gy_result(fcntl(fd, F_GETFL));
  if (mode < 0)
    return mode;
  unsigned flags = gy_stream_access(mode);
  int own = type == UV_TTY ? reopen(fd, mode) : -1;
  if (type == UV_TTY && own < 0 && flags & GY_STREAM_WRITABLE)
    flags |= GY_STREAM_BLOCKING_WRITES;
  fd = own >= 0 ? own : fd;

  handle->mode = UV_TTY_MODE_NORMAL;
  gy_stream_init(loop, (uv_stream_t *)handle, &ops);
  int error = flags & GY_STREAM_BLOCKING_WRITES ? 0 : gy_set_nonblocking(fd, true);
  if (error == 0)
    error = gy_stream_open((uv_stream_t *)handle, fd, flags);
  if (error != 0)
    gy_handle_abandon((uv_handle_t *)handle);
  if (error != 0 && own >= 0)
    gy_close(own);
  return error;
}

static int remember_normal_settings(uv_tty_t *handle) {
  int error = GY_RETRY(tcgetattr(handle->io_watcher.fd, &handle->normal_settings));
  lock_first_changed();
  if (error == 0 && first_changed.fd < 0) {
    first_changed.fd = handle->io_watcher.fd;
    first_changed.settings = handle->normal_settings;
  }
  atomic_flag_clear(&first_changed.lock);
  return error;
}

static void make_key_by_key(struct termios *settings) {
  settings->c_lflag &= ~(ICANON | ECHO | ISIG | IEXTEN);
  settings->c_iflag &= ~(ICRNL | IXON | BRKINT | ISTRIP | INPCK);
  settings->c_oflag |= ONLCR;
  settings->c_cflag |= CS8;
  settings->c_cc[VTIME] = 0;
  settings->c_cc[VMIN] = 1;
}

int uv_tty_set_mode(uv_tty_t *handle, uv_tty_mode_t mode) {
  if ((unsigned)mode > UV_TTY_MODE_RAW_VT)
    return UV_EINVAL;
  if (mode == UV_TTY_MODE_RAW_VT)
    mode = UV_TTY_MODE_RAW;
  if (handle->mode == (int)mode)
    return 0;
  int error = handle->mode == UV_TTY_MODE_NORMAL ? remember_normal_settings(handle) : 0;
  if (error != 0)
    return error;
  struct termios settings = handle->normal_settings;
  if (mode == UV_TTY_MODE_RAW)
    make_key_by_key(&settings);
  else if (mode == UV_TTY_MODE_IO)
    cfmakeraw(&settings);
  error = GY_RETRY(tcsetattr(handle->io_watcher.fd, TCSADRAIN, &settings));
  if (error == 0)
    handle->mode = mode;
  return error;
}

int uv_tty_reset_mode(void) {
  if (atomic_flag_test_and_set(&first_changed.lock))
    return UV_EBUSY;
  int saved_errno = errno;
  int error = first_changed.fd < 0
                  ? 0
                  : GY_RETRY(tcsetattr(first_changed.fd, TCSANOW, &first_changed.settings));
  errno = saved_errno;
  atomic_flag_clear(&first_changed.lock);
  return error;
}

int uv_tty_get_winsize(uv_tty_t *handle, int *width, int *height) {
  struct winsize size;
  if (ioctl(handle->io_watcher.fd, TIOCGWINSZ, &size) != 0)
    return gy_last_error();
  *width = size.ws_col;
  *height = size.ws_row;
  return 0;
}

void uv_tty_set_vterm_state(uv_tty_vtermstate_t state) {
}

int uv_tty_get_vterm_state(uv_tty_vtermstate_t *state) {
  return UV_ENOTSUP;
}
