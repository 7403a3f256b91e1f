// The order of the phases, and of callbacks within each.
#include "support.h"

static void note_idle(uv_idle_t *handle) {
  note("%s", (char *)handle->data);
}

static void note_prepare(uv_prepare_t *handle) {
  note("%s", (char *)handle->data);
}

static void note_check(uv_check_t *handle) {
  note("%s", (char *)handle->data);
}

static void note_async(uv_async_t *handle) {
  note("%s", (char *)handle->data);
}

static void stop_loop(uv_check_t *handle) {
  uv_stop(handle->loop);
}

static void check_one_turn(uv_run_mode mode, const char *expected) {
  uv_timer_t timer = {.data = "timer"}, closed = {.data = "handle"};
  uv_idle_t idle = {.data = "idle"};
  uv_prepare_t prepare = {.data = "prepare"};
  uv_check_t check = {.data = "check"}, stopper;
  uv_pipe_t pipe;
  uv_write_t req;
  int peer = open_pair(&pipe, false);
  CHECK_OK(uv_timer_init(LOOP, &closed));
  uv_close(HANDLE(&closed), note_close);
  CHECK_OK(uv_check_init(LOOP, &check) || uv_check_start(&check, note_check));
  CHECK_OK(uv_check_init(LOOP, &stopper) || uv_check_start(&stopper, stop_loop));
  CHECK_OK(uv_read_start(STREAM(&pipe), lend_buffer, note_read));
  CHECK_EQ(write(peer, "x", 1), 1);
  CHECK_OK(uv_prepare_init(LOOP, &prepare) || uv_prepare_start(&prepare, note_prepare));
  CHECK_OK(uv_idle_init(LOOP, &idle) || uv_idle_start(&idle, note_idle));
  CHECK_OK(uv_write(&req, STREAM(&pipe), TEXT("y"), 1, note_write));
  CHECK_OK(uv_timer_init(LOOP, &timer) || uv_timer_start(&timer, note_timer, 0, 0));
  CHECK_EQ(uv_run(LOOP, mode), 1);
  CHECK_LOG(expected);
  finish();
  close(peer);
}

TEST(phases_run_in_order_in_each_mode) {
  check_one_turn(UV_RUN_DEFAULT, "timer write:ok idle prepare read:x check close:handle");
  check_one_turn(UV_RUN_ONCE, "write:ok idle prepare read:x check close:handle timer");
  check_one_turn(UV_RUN_NOWAIT, "write:ok idle prepare read:x check close:handle timer");
}

static uv_check_t late = {.data = "late"};

static void start_late(uv_check_t *handle) {
  note("starter");
  CHECK_OK(uv_check_start(&late, note_check) || uv_check_stop(handle));
}

TEST(last_started_runs_first_and_newcomers_wait) {
  uv_check_t first = {.data = "first"}, starter;
  uv_idle_t idle;
  uv_prepare_t prepare;
  CHECK_OK(uv_check_init(LOOP, &first) || uv_check_init(LOOP, &starter) ||
           uv_check_init(LOOP, &late));
  CHECK_OK(uv_check_start(&first, note_check) || uv_check_start(&starter, start_late));
  CHECK_OK(uv_idle_init(LOOP, &idle) || uv_idle_start(&idle, note_idle) || uv_idle_stop(&idle));
  CHECK_OK(uv_prepare_init(LOOP, &prepare) || uv_prepare_stop(&prepare));
  CHECK_EQ(uv_prepare_start(&prepare, NULL), UV_EINVAL);
  turn();
  CHECK_LOG("starter first");
  turn();
  CHECK_LOG("late first");
  finish();
}

static void close_another(uv_handle_t *handle) {
  note("closer");
  uv_close(handle->data, note_close);
}

TEST(closes_run_newest_first_and_later_ones_wait) {
  uv_timer_t a = {.data = "a"}, b = {.data = "b"}, closer = {.data = &b};
  CHECK_OK(uv_timer_init(LOOP, &a) || uv_timer_init(LOOP, &b) || uv_timer_init(LOOP, &closer));
  uv_close(HANDLE(&a), note_close);
  uv_close(HANDLE(&closer), close_another);
  turn();
  CHECK_LOG("closer close:a");
  turn();
  CHECK_LOG("close:b");
  finish();
}

static void do_nothing(uv_work_t *req) {
}

static void note_work(uv_work_t *req, int status) {
  note("work:%s", outcome(status));
}

static void block(uv_work_t *req) {
  uv_sem_wait(req->data);
}

TEST(asyncs_run_in_creation_order_after_the_pool) {
  CHECK_OK(setenv("UV_THREADPOOL_SIZE", "1", true));
  uv_async_t a = {.data = "a"}, b = {.data = "b"};
  uv_sem_t gate;
  uv_work_t blocker = {.data = &gate}, cancelled;
  CHECK_OK(uv_sem_init(&gate, 0) || uv_async_init(LOOP, &a, note_async) ||
           uv_async_init(LOOP, &b, note_async));
  CHECK_OK(uv_async_send(&b) || uv_async_send(&a) || uv_async_send(&b));
  CHECK_OK(uv_queue_work(LOOP, &blocker, block, NULL));
  CHECK_OK(uv_queue_work(LOOP, &cancelled, do_nothing, note_work) ||
           uv_cancel((uv_req_t *)&cancelled));
  turn();
  CHECK_LOG("work:ECANCELED a b");
  uv_sem_post(&gate);
  finish();
}

static void write_again(uv_write_t *req, int status) {
  note("w");
  if (status == 0 && !uv_is_closing(HANDLE(req->handle)))
    CHECK_OK(uv_write(req, req->handle, TEXT("x"), 1, write_again));
}

TEST(endless_writes_cannot_starve_the_check_phase) {
  uv_pipe_t pipe;
  uv_write_t req;
  uv_check_t check = {.data = "check"};
  open_pair(&pipe, false);
  CHECK_OK(uv_check_init(LOOP, &check) || uv_check_start(&check, note_check));
  CHECK_OK(uv_write(&req, STREAM(&pipe), TEXT("x"), 1, write_again));
  turn();
  CHECK_LOG("w w w w w w w w w check");
  finish();
}

static void lend_one_byte(uv_handle_t *handle, size_t size, uv_buf_t *buf) {
  static char byte;
  *buf = uv_buf_init(&byte, 1);
}

static void count_read(uv_stream_t *stream, ssize_t nread, const uv_buf_t *buf) {
  *(ssize_t *)stream->data += nread;
}

TEST(one_event_brings_at_most_32_reads) {
  ssize_t total = 0;
  uv_pipe_t pipe = {.data = &total};
  CHECK_EQ(write(open_pair(&pipe, false), (char[100]){0}, 100), 100);
  CHECK_OK(uv_read_start(STREAM(&pipe), lend_one_byte, count_read));
  turn();
  CHECK_EQ(total, 32);
  finish();
}

static void note_signal(uv_signal_t *handle, int signum) {
  note("signal");
}

TEST(signals_follow_the_other_events_of_their_turn) {
  uv_signal_t signal;
  uv_pipe_t pipe;
  int peer = open_pair(&pipe, false);
  CHECK_OK(uv_signal_init(LOOP, &signal) || uv_signal_start(&signal, note_signal, SIGUSR1));
  CHECK_OK(uv_read_start(STREAM(&pipe), lend_buffer, note_read));
  turn();
  CHECK_OK(raise(SIGUSR1));
  CHECK_EQ(write(peer, "x", 1), 1);
  turn();
  CHECK_LOG("read:x signal");
  finish();
}

static void replace_other(uv_stream_t *stream, ssize_t nread, const uv_buf_t *buf) {
  static uv_pipe_t successor;
  note("read");
  uv_close(stream->data, NULL);
  open_pair(&successor, false);
  CHECK_OK(uv_read_start(STREAM(&successor), lend_buffer, replace_other));
}

TEST(a_closed_descriptors_event_does_not_reach_its_successor) {
  uv_pipe_t a, b = {.data = &a};
  a.data = &b;
  CHECK_EQ(write(open_pair(&a, false), "x", 1) + write(open_pair(&b, false), "x", 1), 2);
  CHECK_OK(uv_read_start(STREAM(&a), lend_buffer, replace_other));
  CHECK_OK(uv_read_start(STREAM(&b), lend_buffer, replace_other));
  turn();
  CHECK_LOG("read");
  finish();
}
