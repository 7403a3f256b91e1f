// uv_process_t: a child's pipes, and its end.
#include <sys/wait.h>

#include "base/alloc.h"
#include "base/error.h"
#include "base/list.h"
#include "loop/dispatch.h"
#include "loop/part.h"
#include "net/socket.h"
#include "net/stream.h"
#include "os/descriptor.h"
#include "process/launch.h"

enum {
  REAPED = GY_HANDLE_FIRST_OWN_FLAG,
  STANDARD_STREAMS = 3,
  PIPE_BUFFER_BYTES = 64 << 10,
};

typedef struct {
  uv_signal_t sigchld;
  gy_list running;
} children;

static uv_process_t *process_at(gy_list *link) {
  return GY_OWNER(link, uv_process_t, child_link);
}

// The pid of some child of this process that has ended, which may not be ours to reap; or 0.
static pid_t peek_at_ended(void) {
  siginfo_t info = {0};
  return waitid(P_ALL, 0, &info, WEXITED | WNOHANG | WNOWAIT) == 0 ? info.si_pid : 0;
}

// Asks after `pid`, or after every child if that is 0. Returns whether any had ended.
static bool reap(children *part, pid_t pid, gy_list *ended) {
  bool found = false;
  gy_list unasked;
  gy_list_take(&unasked, &part->running);
  for (gy_list *link; !(found && pid != 0) && (link = gy_list_shift(&unasked)) != NULL;) {
    uv_process_t *process = process_at(link);
    bool has_ended = (pid == 0 || pid == process->pid) &&
                     GY_RETRY(waitpid(process->pid, &process->wait_status, WNOHANG)) > 0;
    gy_list_append(has_ended ? ended : &part->running, link);
    process->flags |= has_ended ? REAPED : 0;
    found |= has_ended;
  }
  gy_list_append_all(&part->running, &unasked);
  return found;
}

static void on_sigchld(uv_signal_t *sigchld, int signum) {
  children *part = GY_OWNER(sigchld, children, sigchld);
  gy_list ended;
  gy_list_init(&ended);
  for (pid_t pid; !gy_list_is_empty(&part->running) && (pid = peek_at_ended()) != 0;) {
    // Someone else's child hides the others from view.
    if (!reap(part, pid, &ended)) {
      reap(part, 0, &ended);
      break;
    }
  }
  for (gy_list *link; (link = gy_list_shift(&ended)) != NULL;) {
    uv_process_t *process = process_at(link);
    int status = process->wait_status;
    gy_handle_stop(process);
    if (process->exit_cb != NULL)
      GY_DISPATCH(GY_CALL_EXIT, process, process->exit_cb, process,
                  WIFEXITED(status) ? WEXITSTATUS(status) : 0,
                  WIFSIGNALED(status) ? WTERMSIG(status) : 0);
  }
}

static int open_part(uv_loop_t *loop, void *state) {
  children *part = state;
  gy_list_init(&part->running);
  int error = uv_signal_init(loop, &part->sigchld);
  if (error == 0)
    gy_handle_hide((uv_handle_t *)&part->sigchld);
  return error;
}

static void close_part(uv_loop_t *loop, void *state) {
  uv_signal_t *sigchld = &((children *)state)->sigchld;
  uv_signal_stop(sigchld);
  gy_handle_abandon((uv_handle_t *)sigchld);
}

static void close_process(uv_handle_t *handle) {
  gy_list_remove(&((uv_process_t *)handle)->child_link);
  gy_handle_stop(handle);
}

static int make_pipe(const uv_stdio_container_t *wish, gy_stdio *stdio) {
  if (wish->data.stream == NULL || wish->data.stream->type != UV_NAMED_PIPE)
    return UV_EINVAL;
  int ends[2];
  int error = uv_socketpair(SOCK_STREAM, 0, ends, UV_NONBLOCK_PIPE, wish->flags & UV_NONBLOCK_PIPE);
  if (error != 0)
    return error;
  stdio->parent_fd = ends[0];
  stdio->child_fd = ends[1];
  // libuv's sizes, which decide how much a program can write before it must wait.
  for (int end = 0; end < 2; end++) {
    gy_socket_set(ends[end], SOL_SOCKET, SO_SNDBUF, PIPE_BUFFER_BYTES);
    gy_socket_set(ends[end], SOL_SOCKET, SO_RCVBUF, PIPE_BUFFER_BYTES);
  }
  return 0;
}

static int prepare_stdio(const uv_stdio_container_t *wish, gy_stdio *stdio) {
  switch (wish->flags & (UV_CREATE_PIPE | UV_INHERIT_FD | UV_INHERIT_STREAM)) {
  case UV_IGNORE: return 0;
  case UV_CREATE_PIPE: return make_pipe(wish, stdio);
  case UV_INHERIT_FD: stdio->child_fd = wish->data.fd; break;
  case UV_INHERIT_STREAM: uv_fileno((uv_handle_t *)wish->data.stream, &stdio->child_fd); break;
  default: break;
  }
  return stdio->child_fd >= 0 ? 0 : UV_EINVAL;
}

static int open_our_end(const uv_stdio_container_t *wish, gy_stdio *stdio) {
  unsigned flags = GY_STREAM_SOCKET | (wish->flags & UV_WRITABLE_PIPE ? GY_STREAM_READABLE : 0) |
                   (wish->flags & UV_READABLE_PIPE ? GY_STREAM_WRITABLE : 0);
  return gy_stream_open(wish->data.stream, stdio->parent_fd, flags);
}

// Our ends are opened even if the program then cannot be run: Node reads them to their end.
static int launch_with_stdio(uv_loop_t *loop, const uv_process_options_t *options, gy_stdio *stdio,
                             int count) {
  for (int i = 0; i < count; i++)
    stdio[i] = (gy_stdio){-1, -1, -1};
  int result = 0, opened = 0;
  for (int i = 0; i < options->stdio_count && result == 0; i++)
    result = prepare_stdio(&options->stdio[i], &stdio[i]);
  while (opened < options->stdio_count && result == 0) {
    result =
        stdio[opened].parent_fd >= 0 ? open_our_end(&options->stdio[opened], &stdio[opened]) : 0;
    opened += result == 0;
  }
  if (result == 0)
    result = gy_launch(options, stdio, count);
  for (int i = 0; i < count; i++) {
    if (stdio[i].parent_fd >= 0)
      gy_close(stdio[i].child_fd);
    if (stdio[i].parent_fd >= 0 && i >= opened)
      gy_close(stdio[i].parent_fd);
  }
  return result;
}

int uv_spawn(uv_loop_t *loop, uv_process_t *handle, const uv_process_options_t *options) {
  static const gy_part_type type = {GY_PART_PROCESSES, sizeof(children), open_part, close_part,
                                    NULL};
  static const gy_handle_ops ops = {.type = UV_PROCESS, .close = close_process};
  handle->exit_cb = options->exit_cb;
  handle->pid = 0;
  gy_list_init(&handle->child_link);
  gy_handle_init(loop, (uv_handle_t *)handle, &ops);
  if (options->file == NULL)
    return UV_EINVAL;

  int error = gy_loop_need_part(loop, &type);
  children *part = gy_loop_part(loop, type.id);
  if (error == 0)
    error = uv_signal_start(&part->sigchld, on_sigchld, SIGCHLD);
  if (error == 0)
    error = GY_ASK(0, before_attempt, GY_ATTEMPT_SPAWN, (uv_handle_t *)handle);
  if (error != 0)
    return error;
  int count = MAX(options->stdio_count, STANDARD_STREAMS);
  gy_stdio *stdio = gy_calloc(count, sizeof *stdio);
  int pid = stdio != NULL ? launch_with_stdio(loop, options, stdio, count) : UV_ENOMEM;
  gy_free(stdio);
  if (pid < 0)
    return pid;
  handle->pid = pid;
  gy_list_append(&part->running, &handle->child_link);
  gy_handle_start(handle);
  GY_OBSERVE(spawned, handle, options);
  GY_STEER(after_contact, (uv_handle_t *)handle);
  return 0;
}

uv_pid_t uv_process_get_pid(const uv_process_t *handle) {
  return handle->pid;
}

// A reaped child's pid may be another process's by now, and pid 0 would mean our whole group.
int uv_process_kill(uv_process_t *handle, int signum) {
  bool is_gone = handle->pid == 0 || handle->flags & REAPED;
  return is_gone ? UV_ESRCH : uv_kill(handle->pid, signum);
}

int uv_kill(int pid, int signum) {
  int error = gy_result(kill(pid, signum));
  if (error == 0 && signum != 0)
    GY_STEER(after_contact, NULL);
  return error;
}
