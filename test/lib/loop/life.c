// What keeps a loop alive, and where a loop may live.
#include <poll.h>
#include <sys/epoll.h>

#include "support.h"

TEST(only_active_referenced_handles_keep_it_alive) {
  uv_timer_t timer = {.data = "timer"};
  CHECK_OK(uv_timer_init(LOOP, &timer));
  CHECK(!uv_loop_alive(LOOP) && uv_has_ref(HANDLE(&timer)) && !uv_is_active(HANDLE(&timer)));
  CHECK_OK(uv_timer_start(&timer, note_timer, 60000, 0));
  CHECK(uv_loop_alive(LOOP) && uv_is_active(HANDLE(&timer)));
  uv_unref(HANDLE(&timer));
  uv_unref(HANDLE(&timer));
  run();
  uv_ref(HANDLE(&timer));
  CHECK_EQ(LOOP->active_handles, 1);
  CHECK_EQ(uv_loop_close(LOOP), UV_EBUSY);
  uv_close(HANDLE(&timer), note_close);
  CHECK(uv_loop_alive(LOOP) && uv_is_closing(HANDLE(&timer)));
  run();
  CHECK_LOG("close:timer");
  finish();
}

TEST(a_stop_outside_a_run_ends_the_next_one) {
  uv_timer_t timer = {.data = "timer"};
  CHECK_OK(uv_timer_init(LOOP, &timer) || uv_timer_start(&timer, note_timer, 0, 0));
  uv_stop(LOOP);
  CHECK_EQ(uv_run(LOOP, UV_RUN_DEFAULT), 1);
  CHECK_LOG("");
  run();
  CHECK_LOG("timer");
  finish();
}

static void note_and_close(uv_handle_t *handle, void *prefix) {
  note("%s%s", (char *)prefix, uv_handle_type_name(uv_handle_get_type(handle)));
  uv_close(handle, NULL);
}

static void ignore_change(uv_fs_poll_t *handle, int status, const uv_stat_t *old,
                          const uv_stat_t *now) {
}

TEST(walking_hides_the_librarys_own_handles) {
  uv_fs_poll_t poll;
  uv_tcp_t server;
  CHECK_OK(uv_fs_poll_init(LOOP, &poll) || uv_fs_poll_start(&poll, ignore_change, ".", 10));
  listen_on_loopback(&server, 1, NULL);
  FILE *report = fopen("report", "w");
  uv_print_active_handles(LOOP, report);
  uv_print_all_handles(LOOP, report);
  fclose(report);
  CHECK(strstr(read_file("report"), "[RA-] tcp      0x") != NULL);
  uv_walk(LOOP, note_and_close, "-");
  CHECK_LOG("-fs_poll -tcp");
  finish();
}

static void note_count(uv_check_t *check) {
  uv_metrics_t metrics;
  CHECK_OK(uv_metrics_info(check->loop, &metrics));
  note("%d", (int)metrics.loop_count);
}

TEST(metrics_count_turns_and_idle_time) {
  uv_check_t check;
  uv_timer_t timer = {.data = "timer"};
  CHECK_OK(uv_loop_configure(LOOP, UV_METRICS_IDLE_TIME) ||
           uv_loop_configure(LOOP, UV_LOOP_BLOCK_SIGNAL, SIGPROF));
  CHECK_EQ(uv_loop_configure(LOOP, UV_LOOP_BLOCK_SIGNAL, SIGINT), UV_EINVAL);
  CHECK_OK(uv_check_init(LOOP, &check) || uv_check_start(&check, note_count));
  note_count(&check);
  turn();
  CHECK_EQ(uv_metrics_idle_time(LOOP), 0);
  uint64_t start_ns = uv_hrtime();
  // Long enough to pass down the wheel, which must not cost a turn.
  CHECK_OK(uv_timer_init(LOOP, &timer) || uv_timer_start(&timer, note_timer, 300, 0));
  run_until("timer");
  CHECK_LOG("0 1 2 timer");
  CHECK(uv_metrics_idle_time(LOOP) > 0 && uv_metrics_idle_time(LOOP) <= uv_hrtime() - start_ns);
  finish();
}

// Enough turns for the loop to have settled on its fastest way of polling.
static void spin_then_expect_each_byte(uv_loop_t *loop, int peer) {
  for (int round = 0; round < 20; round++) {
    for (int i = 0; i < (round == 0 ? 1000 : round); i++)
      uv_run(loop, UV_RUN_NOWAIT);
    CHECK_EQ(write(peer, "x", 1), 1);
    uv_run(loop, UV_RUN_NOWAIT);
    CHECK_LOG("read:x");
  }
}

static void spin_on_thread(void *peer) {
  spin_then_expect_each_byte(LOOP, *(int *)peer);
}

TEST(one_turn_delivers_what_is_readable_on_any_thread) {
  uv_pipe_t pipe;
  int peer = open_pair(&pipe, false);
  CHECK_OK(uv_read_start(STREAM(&pipe), lend_buffer, note_read));
  for (int i = 0; i < 2; i++) {
    uv_thread_t thread;
    spin_then_expect_each_byte(LOOP, peer);
    CHECK_OK(uv_thread_create(&thread, spin_on_thread, &peer) || uv_thread_join(&thread));
  }
  finish();
}

TEST(a_forked_child_renews_the_loop_and_leaves_the_parents_alone) {
  uv_pipe_t pipe;
  int peer = open_pair(&pipe, false);
  CHECK_OK(uv_read_start(STREAM(&pipe), lend_buffer, note_read));
  spin_then_expect_each_byte(LOOP, peer);
  pid_t child = fork();
  if (child == 0) {
    CHECK_OK(uv_loop_fork(LOOP));
    spin_then_expect_each_byte(LOOP, peer);
    finish();
    _exit(0);
  }
  CHECK_OK(await_exit(child));
  spin_then_expect_each_byte(LOOP, peer);
  finish();
}

TEST(another_loop_can_wait_on_the_backend) {
  uv_pipe_t pipe;
  uv_timer_t timer;
  int peer = open_pair(&pipe, false);
  CHECK_OK(uv_read_start(STREAM(&pipe), lend_buffer, note_read));
  CHECK_EQ(uv_backend_timeout(LOOP), 0);
  spin_then_expect_each_byte(LOOP, peer);
  CHECK_EQ(uv_backend_timeout(LOOP), -1);
  CHECK_OK(uv_timer_init(LOOP, &timer) || uv_timer_start(&timer, note_timer, 123456, 0));
  CHECK_EQ(uv_backend_timeout(LOOP), 123456);
  struct pollfd backend = {uv_backend_fd(LOOP), POLLIN, 0};
  CHECK_EQ(poll(&backend, 1, 0), 0);
  CHECK_EQ(write(peer, "x", 1), 1);
  CHECK_EQ(poll(&backend, 1, 0), 1);
  finish();
}

TEST(loops_leave_nothing_behind) {
  uv_loop_delete(uv_loop_new());
  int before = count_descriptors();
  for (int i = 0; i < 50; i++) {
    uv_loop_t *loop = malloc(uv_loop_size());
    uv_loop_set_data(loop, &before);
    CHECK_OK(uv_loop_init(loop));
    CHECK(uv_loop_get_data(loop) == &before);
    close_loop(loop);
    free(loop);
  }
  CHECK_EQ(count_descriptors(), before);
}

TEST(handles_and_requests_describe_themselves) {
  uv_timer_t timer;
  uv_fs_t req;
  int fd;
  CHECK_OK(uv_timer_init(LOOP, &timer) || uv_fs_access(NULL, &req, ".", F_OK, NULL));
  uv_handle_set_data(HANDLE(&timer), &req);
  uv_req_set_data((uv_req_t *)&req, &timer);
  CHECK(uv_handle_get_data(HANDLE(&timer)) == &req && uv_req_get_data((uv_req_t *)&req) == &timer);
  CHECK(uv_handle_get_loop(HANDLE(&timer)) == LOOP);
  CHECK_STR(uv_req_type_name(uv_req_get_type((uv_req_t *)&req)), "fs");
  CHECK_STR(uv_handle_type_name(UV_FILE), "file");
  CHECK(uv_handle_type_name(UV_HANDLE_TYPE_MAX) == NULL &&
        uv_req_type_name(UV_UNKNOWN_REQ) == NULL);
  CHECK_EQ(uv_fileno(HANDLE(&timer), &fd), UV_EINVAL);
  // Run against libuv, these compare our sizes with its own.
#define CHECK_HANDLE(upper, lower) CHECK_EQ(uv_handle_size(UV_##upper), sizeof(uv_##lower##_t));
#define CHECK_REQUEST(upper, lower) CHECK_EQ(uv_req_size(UV_##upper), sizeof(uv_##lower##_t));
  UV_HANDLE_TYPE_MAP(CHECK_HANDLE)
  UV_REQ_TYPE_MAP(CHECK_REQUEST)
  CHECK_EQ(uv_handle_size(UV_FILE), -1);
  CHECK_EQ(uv_req_size(UV_UNKNOWN_REQ), -1);
  finish();
}

static void note_poll(uv_poll_t *handle, int status, int events) {
  note("poll:%s:%d", outcome(status), events);
}

TEST(poll_handles_report_what_was_asked) {
  uv_poll_t poll, rival;
  int ends[2];
  CHECK_OK(uv_socketpair(SOCK_STREAM, 0, ends, 0, UV_NONBLOCK_PIPE));
  CHECK_OK(uv_poll_init_socket(LOOP, &poll, ends[0]) || uv_poll_init(LOOP, &rival, ends[0]));
  CHECK_OK(uv_poll_start(&poll, UV_READABLE | UV_WRITABLE, note_poll));
  CHECK_EQ(uv_poll_start(&rival, UV_READABLE, note_poll), UV_EEXIST);
  turn();
  CHECK_OK(uv_poll_stop(&poll) || uv_poll_start(&rival, UV_READABLE | UV_DISCONNECT, note_poll));
  turn();
  shutdown(ends[1], SHUT_WR);
  turn();
  CHECK_LOG("poll:ok:2 poll:ok:5");
  CHECK_OK(uv_poll_stop(&rival) || uv_pipe(ends, UV_NONBLOCK_PIPE, 0));

  uv_poll_t broken, file;
  CHECK_OK(uv_poll_init(LOOP, &broken, ends[1]) || uv_poll_start(&broken, UV_WRITABLE, note_poll));
  close(ends[0]);
  run();
  CHECK_LOG("poll:EBADF:0");
  CHECK_EQ(uv_poll_init(LOOP, &file, open(".", O_RDONLY)), UV_EPERM);
  finish();
}

static void note_async(uv_async_t *async) {
  note("async");
}

// Many embedders wait with epoll_wait() on the descriptor itself, which uses up an edge.
TEST(an_embedder_that_collects_events_itself_takes_none_from_the_loop) {
  uv_async_t async;
  struct epoll_event event;
  CHECK_OK(uv_async_init(LOOP, &async, note_async));
  turn();
  for (int round = 0; round < 3; round++) {
    CHECK_OK(uv_async_send(&async));
    CHECK_EQ(epoll_wait(uv_backend_fd(LOOP), &event, 1, 0), 1);
    turn();
    CHECK_LOG("async");
    CHECK_EQ(epoll_wait(uv_backend_fd(LOOP), &event, 1, 0), 0);
    if (round == 1) {
      CHECK_OK(uv_loop_fork(LOOP));
      turn();
    }
  }
  finish();
}

static void run_loop_within(uv_stream_t *stream, ssize_t nread, const uv_buf_t *buf) {
  CHECK_OK(uv_read_stop(stream));
  turn();
  note("returned");
}

// libuv forbids this, yet deasync and its like are built on it.
TEST(a_run_within_a_callback_gets_the_wake_up_that_the_outer_one_collected) {
  uv_pipe_t pipe;
  uv_async_t async;
  int peer = open_pair(&pipe, false);
  CHECK_OK(uv_read_start(STREAM(&pipe), lend_buffer, run_loop_within));
  CHECK_OK(uv_async_init(LOOP, &async, note_async));
  turn();
  CHECK_EQ(write(peer, "x", 1), 1);
  CHECK_OK(uv_async_send(&async));
  turn();
  CHECK_LOG("async returned");
  finish();
}

#if TESTING_GYRE
GYRE_TEST(a_send_that_a_fork_cut_short_does_not_silence_the_handle) {
  uv_async_t async;
  CHECK_OK(uv_async_init(LOOP, &async, note_async));
  async.sent = 1; // as far as the parent's other thread had got
  CHECK_OK(uv_loop_fork(LOOP) || uv_async_send(&async));
  turn();
  CHECK_LOG("async");
  finish();
}
#endif
