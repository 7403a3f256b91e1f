// Small programs that use each part of the library, and give up tidily at the first error.
#include "inject.h"
#include "support.h"

static bool has_failed, has_finished;
static int owed_callbacks;

static void close_unless_closing(uv_handle_t *handle, void *unused) {
  if (!uv_is_closing(handle))
    uv_close(handle, NULL);
}

static void stop(void) {
  has_finished = true;
  uv_walk(LOOP, close_unless_closing, NULL);
}

static bool ok(ssize_t status) {
  if (status < 0 && !has_finished) {
    has_failed = true;
    stop();
  }
  return !has_finished;
}

// A request that was accepted is called back exactly once.
static bool sent(int status) {
  owed_callbacks += status == 0;
  return ok(status);
}

static bool answered(ssize_t status) {
  CHECK(owed_callbacks-- > 0);
  return ok(status);
}

static bool conclude(void) {
  run();
  finish();
  CHECK_EQ(owed_callbacks, 0);
  return has_finished && !has_failed;
}

#define SCENARIO(name)                                                                             \
  static void start_##name(void);                                                                  \
  static bool name(void) {                                                                         \
    start_##name();                                                                                \
    return conclude();                                                                             \
  }                                                                                                \
  GYRE_TEST(name) {                                                                                \
    inject_every_fault(name);                                                                      \
  }                                                                                                \
  static void start_##name(void)

#define LETTERS ((uv_buf_t[]){{"ab", 2}, {"cd", 2}, {"ef", 2}, {"gh", 2}, {"ij", 2}})

static uv_tcp_t server, client, connection;
static uv_pipe_t near, far;
static uv_write_t writes[4];
static uv_shutdown_t shutting;
static char received[64];

static void on_write(uv_write_t *req, int status) {
  answered(status);
}

static void on_shutdown(uv_shutdown_t *req, int status) {
  answered(status);
}

static void on_connect(uv_connect_t *req, int status) {
  answered(status);
}

static void collect(uv_stream_t *stream, ssize_t nread, const uv_buf_t *buf) {
  if (nread > 0)
    strncat(received, buf->base, nread);
  if (nread != UV_EOF)
    ok(nread);
  else if (ok(strcmp(received, stream->data) == 0 ? 0 : UV_EIO))
    stop();
}

static bool expect(void *stream, const char *text) {
  STREAM(stream)->data = (void *)text;
  return ok(uv_read_start(stream, lend_buffer, collect));
}

static bool send_letters(void *stream) {
  return sent(uv_write(&writes[0], stream, LETTERS, 5, on_write)) &&
         sent(uv_write(&writes[1], stream, TEXT("klmn"), 1, on_write)) &&
         sent(uv_shutdown(&shutting, stream, on_shutdown));
}

static void on_connection(uv_stream_t *listener, int status) {
  if (ok(uv_tcp_init(LOOP, &connection)) && ok(uv_accept(listener, STREAM(&connection))))
    expect(&connection, "abcdefghijklmn");
}

static void on_accept_error(uv_stream_t *listener, int error) {
  if (fault_is_lasting())
    ok(error);
}

SCENARIO(tcp) {
  static uv_connect_t connect;
  struct sockaddr_in address = loopback(0);
  int size = sizeof address;
  if (ok(gyre_on_accept_error(LOOP, on_accept_error)) &&
      ok(uv_tcp_init_ex(LOOP, &server, AF_INET)) &&
      ok(uv_tcp_bind(&server, ADDRESS(&address), 0)) &&
      ok(uv_listen(STREAM(&server), 1, on_connection)) &&
      ok(uv_tcp_getsockname(&server, ADDRESS(&address), &size)) && ok(uv_tcp_init(LOOP, &client)) &&
      ok(uv_tcp_keepalive(&client, true, 1)) &&
      sent(uv_tcp_connect(&connect, &client, ADDRESS(&address), on_connect)))
    send_letters(&client);
}

static void on_pipe_connection(uv_stream_t *listener, int status) {
  if (ok(uv_pipe_init(LOOP, &far, true)) && ok(uv_accept(listener, STREAM(&far))))
    expect(&far, "12abcdefghijklmn");
}

SCENARIO(descriptor_passing) {
  static uv_pipe_t listener;
  static uv_connect_t connect;
  if (ok(gyre_on_accept_error(LOOP, on_accept_error)) && ok(uv_pipe_init(LOOP, &listener, false)) &&
      ok(uv_pipe_bind(&listener, "socket")) &&
      ok(uv_listen(STREAM(&listener), 1, on_pipe_connection)) &&
      ok(uv_pipe_init(LOOP, &near, true)) &&
      sent(uv_pipe_connect2(&connect, &near, "socket", 6, 0, on_connect)) &&
      sent(uv_write2(&writes[2], STREAM(&near), TEXT("1"), 1, STREAM(&listener), on_write)) &&
      sent(uv_write2(&writes[3], STREAM(&near), TEXT("2"), 1, STREAM(&listener), on_write)))
    send_letters(&near);
}

static void on_exit_status(uv_process_t *process, int64_t status, int signum) {
  expect(&far, "hello");
}

SCENARIO(child_process) {
  static uv_process_t child;
  uv_stdio_container_t stdio[] = {{UV_IGNORE, {0}},
                                  {UV_CREATE_PIPE | UV_WRITABLE_PIPE, {STREAM(&far)}}};
  uv_process_options_t options = {on_exit_status, "printf", (char *[]){"printf", "hello", NULL},
                                  .stdio = stdio, .stdio_count = 2};
  if (ok(uv_pipe_init(LOOP, &far, false)))
    ok(uv_spawn(LOOP, &child, &options));
}

// Any fork handler rules out vfork().
SCENARIO(forked_child_process) {
  CHECK_OK(pthread_atfork(NULL, NULL, NULL));
  start_child_process();
}

static void on_send(uv_udp_send_t *req, int status) {
  answered(status);
}

static void on_datagram(uv_udp_t *udp, ssize_t nread, const uv_buf_t *buf,
                        const struct sockaddr *sender, unsigned flags) {
  static ssize_t total;
  if (ok(nread) && (total += nread) == 30)
    stop();
}

SCENARIO(udp) {
  static uv_udp_t socket;
  static uv_udp_send_t sends[3];
  struct sockaddr_in address = loopback(0);
  int size = sizeof address;
  if (ok(uv_udp_init(LOOP, &socket)) &&
      ok(uv_udp_bind(&socket, ADDRESS(&address), UV_UDP_REUSEADDR)) &&
      ok(uv_udp_getsockname(&socket, ADDRESS(&address), &size)) &&
      ok(uv_udp_recv_start(&socket, lend_buffer, on_datagram))) {
    for (int i = 0;
         i < 3 && sent(uv_udp_send(&sends[i], &socket, LETTERS, 5, ADDRESS(&address), on_send));)
      i++;
  }
}

static uv_fs_t files[3];
static int file = -1;

static void on_file_read(uv_fs_t *req) {
  ssize_t result = req->result;
  uv_fs_req_cleanup(req);
  if (answered(result) && owed_callbacks == 0 &&
      ok(strcmp(received, "abcdefghi") == 0 ? 0 : UV_EIO))
    stop();
  if (owed_callbacks == 0)
    close(file);
}

static int start_file_step(int step, uv_fs_t *req, uv_fs_cb cb) {
  switch (step) {
  case 0: return uv_fs_write(LOOP, req, file, LETTERS, 5, 0, cb);
  case 1: return uv_fs_fsync(LOOP, req, file, cb);
  case 2: return uv_fs_copyfile(LOOP, req, "file", "copy", 0, cb);
  case 3: return uv_fs_mkdir(LOOP, req, "folder", 0700, cb);
  case 4: return uv_fs_scandir(LOOP, req, ".", 0, cb);
  case 5: return uv_fs_readlink(LOOP, req, "/proc/self/cwd", cb);
  case 6: return uv_fs_realpath(LOOP, req, ".", cb);
  case 7: return uv_fs_statfs(LOOP, req, ".", cb);
  default: return uv_fs_stat(LOOP, req, "copy", cb);
  }
}

static void on_file_step(uv_fs_t *req) {
  static int step;
  ssize_t result = req->result;
  bool is_last = req->fs_type == UV_FS_STAT;
  file = req->fs_type == UV_FS_OPEN ? result : file;
  uv_fs_req_cleanup(req);
  if (answered(result) && !is_last)
    sent(start_file_step(step++, req, on_file_step));
  for (int i = 0; i < 3 && is_last && !has_finished; i++)
    sent(uv_fs_read(LOOP, &files[i], file, &(uv_buf_t){received + 3 * i, 3}, 1, 3 * i,
                    on_file_read));
  if (owed_callbacks == 0)
    close(file);
}

SCENARIO(file_requests) {
  sent(uv_fs_open(LOOP, files, "file", O_RDWR | O_CREAT, 0600, on_file_step));
}

static void on_news(void *handle) {
  static void *first;
  if (first != NULL && first != handle)
    stop();
  first = handle;
}

static void on_poll_change(uv_fs_poll_t *handle, int status, const uv_stat_t *old,
                           const uv_stat_t *now) {
  if (status == UV_ENOENT)
    write_file("file", "");
  else if (ok(status))
    on_news(handle);
}

static void on_file_event(uv_fs_event_t *handle, const char *name, int events, int status) {
  on_news(handle);
}

SCENARIO(watching) {
  static uv_fs_poll_t poll;
  static uv_fs_event_t event;
  if (ok(uv_fs_event_init(LOOP, &event)) && ok(uv_fs_event_start(&event, on_file_event, ".", 0)) &&
      ok(uv_fs_poll_init(LOOP, &poll)))
    ok(uv_fs_poll_start(&poll, on_poll_change, "file", 1));
}

static void on_random(uv_random_t *req, int status, void *bytes, size_t length) {
  if (answered(status))
    stop();
}

static void on_addresses(uv_getaddrinfo_t *req, int status, struct addrinfo *addresses) {
  static uv_random_t random;
  uv_freeaddrinfo(addresses);
  if (answered(status))
    sent(uv_random(LOOP, &random, received, sizeof received, 0, on_random));
}

SCENARIO(lookups) {
  static uv_getaddrinfo_t req;
  sent(uv_getaddrinfo(LOOP, &req, on_addresses, "127.0.0.1", "80",
                      &(struct addrinfo){.ai_flags = AI_NUMERICHOST}));
}

static void on_signal(uv_signal_t *handle, int signum) {
  stop();
}

static void raise_when_busy(uv_idle_t *idle) {
  static int turns;
  if (++turns % 300 == 0)
    raise(SIGUSR1);
}

SCENARIO(busy_loop) {
  static uv_idle_t idle;
  static uv_signal_t signal;
  if (ok(uv_signal_init(LOOP, &signal)) && ok(uv_signal_start(&signal, on_signal, SIGUSR1)) &&
      ok(uv_idle_init(LOOP, &idle)))
    ok(uv_idle_start(&idle, raise_when_busy));
}

static bool list_folder(void) {
  uv_dirent_t entries[4];
  if (!ok(uv_fs_opendir(NULL, files, "/", NULL)))
    return false;
  uv_dir_t *folder = files->ptr;
  folder->dirents = entries;
  folder->nentries = COUNT_OF(entries);
  ok(uv_fs_readdir(NULL, files, folder, NULL));
  uv_fs_req_cleanup(files);
  return ok(uv_fs_closedir(NULL, files, folder, NULL));
}

SCENARIO(system_facts) {
  uv_env_item_t *items;
  uv_cpu_info_t *cpus;
  uv_interface_address_t *addresses;
  uv_passwd_t user;
  uv_group_t group;
  int count;
  if (ok(uv_os_environ(&items, &count)))
    uv_os_free_environ(items, count);
  if (!has_finished && ok(uv_cpu_info(&cpus, &count)))
    uv_free_cpu_info(cpus, count);
  if (!has_finished && ok(uv_interface_addresses(&addresses, &count)))
    uv_free_interface_addresses(addresses, count);
  if (!has_finished && ok(uv_os_get_passwd(&user)))
    uv_os_free_passwd(&user);
  if (!has_finished && ok(uv_os_get_group(&group, 0)))
    uv_os_free_group(&group);
  if (!has_finished && list_folder())
    stop();
}
