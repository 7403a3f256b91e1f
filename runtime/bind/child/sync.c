/* Runs a child to its end on a loop of its own, so that the program's callbacks do not run. */
#include <signal.h>
#include <string.h>

#include "bind/child/launch.h"

enum {
  READ_BYTES = 64 * 1024
};

typedef struct {
  uv_pipe_t pipe;
  uv_write_t write;
  uv_shutdown_t shutdown;
  rt_bytes input;
  char *output;
  size_t length;
  size_t capacity;
  bool exists;
} child_pipe;

typedef struct {
  uv_loop_t loop;
  uv_process_t process;
  uv_timer_t deadline;
  child_pipe *channels;
  int channel_count;
  double room_bytes;
  int32_t kill_signal;
  int error;
  int pid;
  int signal;
  int64_t code;
  bool exited;
} sync_run;

static void close_once(uv_handle_t *handle, void *unused) {
  if (!uv_is_closing(handle))
    uv_close(handle, NULL);
}

/* The pipes go too, since the child's own children may hold them open. */
static void give_up(sync_run *run, int error) {
  if (run->error == 0)
    run->error = error;
  if (!run->exited && uv_process_kill(&run->process, run->kill_signal) == UV_EINVAL) {
    uv_process_kill(&run->process, SIGKILL);
  }
  uv_timer_stop(&run->deadline);
  for (int i = 0; i < run->channel_count; i++) {
    if (run->channels[i].exists)
      close_once((uv_handle_t *)&run->channels[i].pipe, NULL);
  }
}

static void on_deadline(uv_timer_t *timer) {
  give_up(timer->data, UV_ETIMEDOUT);
}

static void on_child_exit(uv_process_t *process, int64_t code, int signal) {
  sync_run *run = process->data;
  run->exited = true;
  run->code = code;
  run->signal = signal;
}

static void make_room(uv_handle_t *handle, size_t suggested, uv_buf_t *buffer) {
  child_pipe *channel = (void *)handle;
  *buffer = (uv_buf_t){0};
  if (channel->capacity - channel->length < READ_BYTES) {
    size_t capacity = 2 * channel->length + READ_BYTES;
    char *grown = js_realloc_rt(JS_GetRuntime(rt_context()), channel->output, capacity);
    if (grown == NULL)
      return;
    channel->output = grown;
    channel->capacity = capacity;
  }
  *buffer = (uv_buf_t){.base = channel->output + channel->length, .len = READ_BYTES};
}

static void on_read(uv_stream_t *stream, ssize_t count, const uv_buf_t *buffer) {
  sync_run *run = stream->data;
  if (count == UV_ENOBUFS)
    give_up(run, UV_ENOMEM);
  if (count < 0) {
    uv_read_stop(stream);
    return;
  }
  ((child_pipe *)stream)->length += (size_t)count;
  run->room_bytes -= (double)count;
  if (run->room_bytes < 0)
    give_up(run, UV_ENOBUFS);
}

static void on_written(uv_write_t *write, int status) {
  sync_run *run = write->handle->data;
  if (status < 0 && run->error == 0)
    run->error = status;
}

static void on_shut_down(uv_shutdown_t *shutdown, int status) {
  /* A child that has exited does not need its input shut down. */
}

static int start_channel(child_pipe *channel, bool is_stdin) {
  uv_stream_t *stream = (uv_stream_t *)&channel->pipe;
  uv_buf_t input = {.base = (char *)channel->input.data, .len = channel->input.length};
  if (!is_stdin)
    return uv_read_start(stream, make_room, on_read);
  int status = input.len > 0 ? uv_write(&channel->write, stream, &input, 1, on_written) : 0;
  return status < 0 ? status : uv_shutdown(&channel->shutdown, stream, on_shut_down);
}

static void supervise(sync_run *run, uv_process_options_t *options, uint64_t timeout_ms) {
  for (int i = 0; i < run->channel_count; i++) {
    if (!run->channels[i].exists)
      continue;
    uv_pipe_init(&run->loop, &run->channels[i].pipe, 0);
    run->channels[i].pipe.data = run;
    options->stdio[i].data.stream = (uv_stream_t *)&run->channels[i].pipe;
  }
  uv_timer_init(&run->loop, &run->deadline);
  uv_unref((uv_handle_t *)&run->deadline);
  options->exit_cb = on_child_exit;
  run->error = uv_spawn(&run->loop, &run->process, options);
  if (run->error < 0)
    return;
  run->pid = run->process.pid;
  run->process.data = run->deadline.data = run;
  uv_update_time(&run->loop);
  if (timeout_ms > 0)
    uv_timer_start(&run->deadline, on_deadline, timeout_ms, 0);
  for (int i = 0; i < run->channel_count && run->error == 0; i++) {
    int status = run->channels[i].exists ? start_channel(&run->channels[i], i == 0) : 0;
    if (status < 0)
      give_up(run, status);
  }
  uv_run(&run->loop, UV_RUN_DEFAULT);
}

static JSValue describe(JSContext *ctx, sync_run *run) {
  JSValue output = JS_NewArray(ctx);
  bool failed = false;
  for (int i = 0; i < run->channel_count; i++) {
    child_pipe *channel = &run->channels[i];
    if (!failed) {
      const char *bytes = channel->output != NULL ? channel->output : "";
      failed = rt_set_index(ctx, output, i,
                            channel->exists && i > 0 ? rt_buffer_copy(ctx, bytes, channel->length)
                                                     : JS_NULL);
    }
    js_free(ctx, channel->output);
  }
  JSValue outcome = JS_NewObject(ctx);
  return rt_unless_failed(ctx, outcome,
                          rt_set(ctx, outcome, "output", rt_unless_failed(ctx, output, failed)) ||
                              rt_set(ctx, outcome, "pid", JS_NewInt32(ctx, run->pid)) ||
                              rt_set(ctx, outcome, "error", JS_NewInt32(ctx, run->error)) ||
                              rt_set(ctx, outcome, "code", JS_NewInt64(ctx, run->code)) ||
                              rt_set(ctx, outcome, "signal", JS_NewInt32(ctx, run->signal)));
}

static JSValue run_launch(JSContext *ctx, sync_run *run, child_launch *launch,
                          uint64_t timeout_ms) {
  for (int i = 0; i < run->channel_count; i++) {
    child_pipe *channel = &run->channels[i];
    channel->exists = JS_IsObject(launch->stdio[i]);
    if (channel->exists && rt_to_bytes(ctx, launch->stdio[i], &channel->input) < 0)
      return JS_EXCEPTION;
  }
  run->error = uv_loop_init(&run->loop);
  if (run->error == 0) {
    supervise(run, &launch->options, timeout_ms);
    uv_walk(&run->loop, close_once, NULL);
    uv_run(&run->loop, UV_RUN_DEFAULT);
    uv_loop_close(&run->loop);
  }
  return describe(ctx, run);
}

JSValue child_run_to_end(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv) {
  sync_run run = {0};
  size_t timeout_ms;
  if (rt_to_size(ctx, argv[1], SIZE_MAX / 2, &timeout_ms) < 0 ||
      rt_to_double(ctx, argv[2], &run.room_bytes) < 0 ||
      rt_to_int32(ctx, argv[3], &run.kill_signal) < 0) {
    return JS_EXCEPTION;
  }
  child_launch launch;
  JSValue outcome = JS_EXCEPTION;
  if (child_launch_read(ctx, argv[0], &launch) == 0) {
    run.channel_count = launch.options.stdio_count;
    run.channels = js_mallocz(ctx, ((size_t)run.channel_count + 1) * sizeof *run.channels);
    if (run.channels != NULL)
      outcome = run_launch(ctx, &run, &launch, timeout_ms);
  }
  js_free(ctx, run.channels);
  child_launch_free(ctx, &launch);
  return outcome;
}
