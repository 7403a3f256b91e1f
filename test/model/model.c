// Drives a loop with random operations, also from inside callbacks, and prints all that it sees:
// one line for each seed. test/lib/library.test.js compares the pollers and libuv.
//
// Which of two ready descriptors comes first is the kernel's choice, so a run uses either a
// stream's events or wake-ups, and timers are either due at once or never.
#include "support.h"

enum {
  SEEDS = 1500,
  TURNS = 25,
  OPERATIONS = 120,
  HANDLES = 12,
  STREAMS = 2, // the first handles; only the first of them reads or fills up
};

static uint64_t seed;
static bool uses_wakeups;
static int operations_left, peers[STREAMS];
static union uv_any_handle handles[HANDLES];
static bool is_open[HANDLES];
static char payload[1 << 20];

static void act(void);

static int number_of(const void *handle) {
  return (const union uv_any_handle *)handle - handles;
}

static void on_event(void *handle, const char *what, ssize_t status) {
  printf(" %s%d=%s", what, number_of(handle), outcome(status));
  for (int i = random_below(&seed, 3); i > 0; i--)
    act();
}

#define CALLBACK(name, type)                                                                       \
  static void on_##name(uv_##type##_t *handle) {                                                   \
    on_event(handle, #name, 0);                                                                    \
  }
CALLBACK(timer, timer)
CALLBACK(idle, idle)
CALLBACK(prepare, prepare)
CALLBACK(check, check)
CALLBACK(async, async)

static void on_close(uv_handle_t *handle) {
  is_open[number_of(handle)] = false;
  on_event(handle, "close", 0);
}

static void on_read(uv_stream_t *stream, ssize_t nread, const uv_buf_t *buf) {
  on_event(stream, "read", nread);
}

static void on_write(uv_write_t *req, int status) {
  on_event(req->handle, "write", status);
  free(req);
}

static void on_shutdown(uv_shutdown_t *req, int status) {
  on_event(req->handle, "shutdown", status);
  free(req);
}

static void open_handle(int number) {
  union uv_any_handle *handle = &handles[number];
  is_open[number] = true;
  if (number < STREAMS) {
    close(peers[number]);
    peers[number] = open_pair(&handle->pipe, false);
    return;
  }
  switch (number % 5) {
  case 0: CHECK_OK(uv_idle_init(LOOP, &handle->idle)); break;
  case 1: CHECK_OK(uv_prepare_init(LOOP, &handle->prepare)); break;
  case 2: CHECK_OK(uv_check_init(LOOP, &handle->check)); break;
  case 3: CHECK_OK(uv_async_init(LOOP, &handle->async, on_async)); break;
  default: CHECK_OK(uv_timer_init(LOOP, &handle->timer));
  }
}

static int kept_if_accepted(void *req, int status) {
  if (status != 0)
    free(req);
  return status;
}

static int use_stream(uv_stream_t *stream, int peer, bool has_events) {
  uv_buf_t bytes = {payload, has_events && random_below(&seed, 6) == 0 ? sizeof payload / 4 : 3};
  void *req = NULL;
  switch (random_below(&seed, has_events ? 16 : 6)) {
  case 0:
    req = malloc(sizeof(uv_shutdown_t));
    return kept_if_accepted(req, uv_shutdown(req, stream, on_shutdown));
  case 1: return uv_try_write(stream, &bytes, 1);
  case 6: return uv_read_stop(stream);
  case 7:
  case 8: return uv_read_start(stream, lend_buffer, on_read);
  case 9: return shutdown(peer, random_below(&seed, 2) ? SHUT_WR : SHUT_RDWR);
  case 10:
  case 11: return send(peer, payload, 5, MSG_DONTWAIT);
  case 12:
  case 13: return recv(peer, payload, sizeof payload, MSG_DONTWAIT);
  default:
    req = malloc(sizeof(uv_write_t));
    return kept_if_accepted(req, uv_write(req, stream, &bytes, 1, on_write));
  }
}

static int use_handle(int number) {
  union uv_any_handle *handle = &handles[number];
  bool starts = random_below(&seed, 3) > 0;
  switch (handle->handle.type) {
  case UV_IDLE: return starts ? uv_idle_start(&handle->idle, on_idle) : uv_idle_stop(&handle->idle);
  case UV_PREPARE:
    return starts ? uv_prepare_start(&handle->prepare, on_prepare)
                  : uv_prepare_stop(&handle->prepare);
  case UV_CHECK:
    return starts ? uv_check_start(&handle->check, on_check) : uv_check_stop(&handle->check);
  case UV_ASYNC: return uses_wakeups ? uv_async_send(&handle->async) : 0;
  case UV_TIMER:
    return starts ? uv_timer_start(&handle->timer, on_timer, random_below(&seed, 4) ? 0 : 1e9, 0)
                  : uv_timer_stop(&handle->timer);
  default: return use_stream(&handle->stream, peers[number], number == 0 && !uses_wakeups);
  }
}

static void act(void) {
  if (operations_left <= 0)
    return;
  operations_left--;
  int number = random_below(&seed, random_below(&seed, 2) ? HANDLES : STREAMS),
      choice = random_below(&seed, 24);
  uv_handle_t *handle = &handles[number].handle;
  if (!is_open[number])
    open_handle(number);
  else if (uv_is_closing(handle))
    return;
  if (choice == 0)
    uv_close(handle, on_close);
  else if (choice == 1)
    uv_has_ref(handle) ? uv_unref(handle) : uv_ref(handle);
  else
    printf(" %d>%d", number, use_handle(number));
}

TEST_CHILD(model) {
  signal(SIGPIPE, SIG_IGN);
  peers[0] = peers[1] = -1;
  for (int run_number = 0; run_number < SEEDS; run_number++) {
    seed = run_number;
    uses_wakeups = run_number % 4 == 0;
    operations_left = OPERATIONS;
    printf("%d:", run_number);
    for (int i = 0; i < TURNS; i++) {
      for (int j = random_below(&seed, 5); j > 0; j--)
        act();
      printf(" |%d", uv_run(LOOP, UV_RUN_NOWAIT));
    }
    operations_left = 0;
    finish();
    memset(is_open, false, sizeof is_open);
    putchar('\n');
  }
}
