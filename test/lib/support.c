#include "support.h"

#include <linux/filter.h>
#include <linux/seccomp.h>
#include <net/if.h>
#include <sched.h>
#include <stdarg.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/wait.h>

static char log_text[1 << 16];
static size_t log_length;

void note(const char *format, ...) {
  if (log_length > 0)
    log_text[log_length++] = ' ';
  va_list arguments;
  va_start(arguments, format);
  log_length += vsnprintf(log_text + log_length, sizeof log_text - log_length, format, arguments);
  va_end(arguments);
  CHECK(log_length + 1 < sizeof log_text);
}

const char *take_log(void) {
  log_text[log_length] = '\0';
  log_length = 0;
  return log_text;
}

const char *outcome(ssize_t status) {
  static char number[24];
  snprintf(number, sizeof number, "%zd", status);
  return status < 0 ? uv_err_name(status) : status == 0 ? "ok" : number;
}

void note_close(uv_handle_t *handle) {
  note("close:%s", (char *)handle->data);
}

void note_timer(uv_timer_t *timer) {
  note("%s", (char *)timer->data);
}

void note_write(uv_write_t *req, int status) {
  note("write:%s", outcome(status));
}

void note_connect(uv_connect_t *req, int status) {
  note("connect:%s", outcome(status));
}

void note_shutdown(uv_shutdown_t *req, int status) {
  note("shutdown:%s", outcome(status));
}

void note_read(uv_stream_t *stream, ssize_t nread, const uv_buf_t *buf) {
  if (nread > 0)
    note("read:%.*s", (int)nread, buf->base);
  else if (nread < 0)
    note("read:%s", outcome(nread));
}

void lend_buffer(uv_handle_t *handle, size_t size, uv_buf_t *buf) {
  static char room[1 << 16];
  *buf = uv_buf_init(room, sizeof room);
}

void run(void) {
  CHECK_OK(uv_run(LOOP, UV_RUN_DEFAULT));
}

void turn(void) {
  uv_run(LOOP, UV_RUN_NOWAIT);
}

void run_until(const char *word) {
  for (bool alive = true; memmem(log_text, log_length, word, strlen(word)) == NULL;) {
    if (!alive)
      test_fail(__FILE__, __LINE__, "the loop ended without \"%s\": %s", word, take_log());
    alive = uv_run(LOOP, UV_RUN_ONCE);
  }
}

static void close_unless_closing(uv_handle_t *handle, void *unused) {
  if (!uv_is_closing(handle))
    uv_close(handle, NULL);
}

void close_loop(uv_loop_t *loop) {
  uv_walk(loop, close_unless_closing, NULL);
  CHECK_OK(uv_run(loop, UV_RUN_DEFAULT));
  CHECK_OK(uv_loop_close(loop));
}

struct sockaddr_in loopback(int port) {
  struct sockaddr_in address;
  CHECK_OK(uv_ip4_addr("127.0.0.1", port, &address));
  return address;
}

int listen_on_loopback(uv_tcp_t *server, int backlog, uv_connection_cb cb) {
  struct sockaddr_in address = loopback(0);
  int size = sizeof address;
  CHECK_OK(uv_tcp_init(LOOP, server));
  CHECK_OK(uv_tcp_bind(server, ADDRESS(&address), 0));
  CHECK_OK(uv_listen(STREAM(server), backlog, cb));
  CHECK_OK(uv_tcp_getsockname(server, ADDRESS(&address), &size));
  return ntohs(address.sin_port);
}

int dial(int port) {
  struct sockaddr_in address = loopback(port);
  int fd = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
  CHECK_OK(connect(fd, ADDRESS(&address), sizeof address));
  return fd;
}

int open_pair(uv_pipe_t *pipe, int ipc) {
  int ends[2];
  CHECK_OK(uv_socketpair(SOCK_STREAM, 0, ends, 0, 0));
  CHECK_OK(uv_pipe_init(LOOP, pipe, ipc));
  CHECK_OK(uv_pipe_open(pipe, ends[0]));
  return ends[1];
}

void write_file(const char *path, const char *text) {
  FILE *file = fopen(path, "we");
  CHECK(file != NULL);
  fputs(text, file);
  CHECK_OK(fclose(file));
}

const char *read_file(const char *path) {
  static char text[4096];
  FILE *file = fopen(path, "re");
  CHECK(file != NULL);
  text[fread(text, 1, sizeof text - 1, file)] = '\0';
  fclose(file);
  return text;
}

int count_descriptors(void) {
  int count = 0;
  for (int fd = 0; fd < 256; fd++)
    count += fcntl(fd, F_GETFD) >= 0;
  return count;
}

int await_exit(pid_t pid) {
  int status = 0;
  while (waitpid(pid, &status, 0) != pid)
    CHECK_EQ(errno, EINTR);
  return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

void enter_private_network(void) {
  if (unshare(CLONE_NEWNET) != 0 && unshare(CLONE_NEWUSER | CLONE_NEWNET) != 0)
    SKIP("network namespaces are not allowed here");
  struct ifreq request = {.ifr_name = "lo", .ifr_flags = IFF_UP | IFF_LOOPBACK | IFF_MULTICAST};
  int fd = socket(AF_INET, SOCK_DGRAM, 0);
  CHECK_OK(ioctl(fd, SIOCSIFFLAGS, &request));
  close(fd);
}

uint32_t random_below(uint64_t *state, uint32_t limit) {
  *state = *state * 6364136223846793005u + 1442695040888963407u;
  return (*state >> 32) * limit >> 32;
}

void filter_system_call(int number, unsigned action) {
  struct sock_filter steps[] = {
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, number, 0, 1),
      BPF_STMT(BPF_RET | BPF_K, action),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
  };
  CHECK_OK(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0));
  CHECK_OK(
      prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &(struct sock_fprog){COUNT_OF(steps), steps}));
}
