/* Child processes. */
#ifndef UV_PROCESS_H
#define UV_PROCESS_H

#include "os.h"
#include "stream.h"

typedef enum {
  UV_IGNORE = 0,         /* /dev/null for descriptors 0 to 2. */
  UV_CREATE_PIPE = 1,    /* Opens data.stream, a fresh uv_pipe_t, onto the child. */
  UV_INHERIT_FD = 2,     /* Passes data.fd. */
  UV_INHERIT_STREAM = 4, /* Passes the descriptor of data.stream. */
  /* These describe the child's end of a new pipe. */
  UV_READABLE_PIPE = 16,
  UV_WRITABLE_PIPE = 32,
  UV_NONBLOCK_PIPE = 64,
  UV_OVERLAPPED_PIPE = UV_NONBLOCK_PIPE
} uv_stdio_flags;

typedef struct uv_stdio_container_s {
  uv_stdio_flags flags;
  union {
    uv_stream_t *stream;
    int fd;
  } data;
} uv_stdio_container_t;

enum uv_process_flags {
  UV_PROCESS_SETUID = 1,
  UV_PROCESS_SETGID = 2,
  UV_PROCESS_DETACHED = 8, /* In a session of its own. */
  /* Ignored on Linux. */
  UV_PROCESS_WINDOWS_VERBATIM_ARGUMENTS = 4,
  UV_PROCESS_WINDOWS_HIDE = 16,
  UV_PROCESS_WINDOWS_HIDE_CONSOLE = 32,
  UV_PROCESS_WINDOWS_HIDE_GUI = 64,
  UV_PROCESS_WINDOWS_FILE_PATH_EXACT_NAME = 128
};

typedef struct uv_process_s uv_process_t;
typedef void (*uv_exit_cb)(uv_process_t *process, int64_t exit_status, int term_signal);

typedef struct uv_process_options_s {
  uv_exit_cb exit_cb;
  const char *file; /* Without a slash, it is looked for on the child's PATH. */
  char **args;
  char **env;      /* NULL for ours. */
  const char *cwd; /* NULL for ours. */
  unsigned int flags;
  int stdio_count;
  uv_stdio_container_t *stdio;
  uv_uid_t uid;
  uv_gid_t gid;
} uv_process_options_t;

struct uv_process_s {
  UV_HANDLE_FIELDS
  uv_exit_cb exit_cb;
  int pid;
  /* Private. */
  struct gy_list child_link;
  int wait_status;
};

/* The handle must be closed even if this fails. */
UV_EXTERN int uv_spawn(uv_loop_t *loop, uv_process_t *handle, const uv_process_options_t *options);
UV_EXTERN uv_pid_t uv_process_get_pid(const uv_process_t *handle);
UV_EXTERN int uv_process_kill(uv_process_t *handle, int signum);
UV_EXTERN int uv_kill(int pid, int signum);

#endif
