#include "support.h"

static void note_event(uv_fs_event_t *handle, const char *name, int events, int status) {
  note("%s:%s:%d", (char *)handle->data, name, events);
}

static void stop_partner(uv_fs_event_t *handle, const char *name, int events, int status) {
  note("stopper");
  CHECK_OK(uv_fs_event_stop(handle->data) || uv_fs_event_stop(handle));
}

TEST(every_handle_on_a_path_hears_of_it) {
  uv_fs_event_t folder = {.data = "folder"}, twin = {.data = "twin"}, file = {.data = "file"};
  CHECK_OK(uv_fs_event_init(LOOP, &folder) || uv_fs_event_init(LOOP, &twin) ||
           uv_fs_event_init(LOOP, &file));
  CHECK_EQ(uv_fs_event_start(&file, note_event, "missing", 0), UV_ENOENT);
  CHECK_OK(uv_fs_event_start(&folder, note_event, ".", 0) ||
           uv_fs_event_start(&twin, note_event, ".", 0));
  write_file("new", "");
  turn();
  CHECK_LOG("folder:new:1 twin:new:1");
  CHECK_OK(uv_fs_event_stop(&twin) || uv_fs_event_start(&file, note_event, "./new", 0) ||
           chmod("new", 0600));
  turn();
  CHECK_LOG("folder:new:2 file:new:2");
  char path[8];
  size_t size = sizeof path;
  CHECK_OK(uv_fs_event_getpath(&file, path, &size));
  CHECK_STR(path, "./new");
  CHECK_EQ(uv_fs_event_getpath(&twin, path, &size), UV_EINVAL);
  finish();
}

TEST(a_path_keeps_its_final_slash) {
  uv_fs_event_t handle = {.data = "folder"};
  CHECK_OK(mkdir("sub", 0700) || uv_fs_event_init(LOOP, &handle));
  CHECK_OK(uv_fs_event_start(&handle, note_event, "sub/", 0) || rmdir("sub"));
  run_until("folder::1");
  char path[8];
  CHECK_OK(uv_fs_event_getpath(&handle, path, &(size_t){sizeof path}));
  CHECK_STR(path, "sub/");
  finish();
}

TEST(a_callback_may_stop_the_others) {
  static uv_fs_event_t handles[40];
  for (int i = 0; i < 40; i++) {
    handles[i].data = &handles[i ^ 1];
    CHECK_OK(uv_fs_event_init(LOOP, &handles[i]) ||
             uv_fs_event_start(&handles[i], stop_partner, ".", 0));
  }
  write_file("new", "text");
  run();
  CHECK_EQ(strlen(take_log()) + 1, 20 * strlen("stopper "));
  finish();
}

TEST(a_forked_child_watches_for_itself) {
  uv_fs_event_t handle = {.data = "folder"};
  CHECK_OK(uv_fs_event_init(LOOP, &handle) || uv_fs_event_start(&handle, note_event, ".", 0));
  pid_t child = fork();
  if (child == 0) {
    CHECK_OK(uv_loop_fork(LOOP));
    write_file("new", "");
  } else {
    CHECK_OK(await_exit(child));
  }
  run_until("folder:new:1");
  finish();
}

static void note_change(uv_fs_poll_t *handle, int status, const uv_stat_t *old,
                        const uv_stat_t *now) {
  note("%s:%d>%d", outcome(status), (int)old->st_size, (int)now->st_size);
}

TEST(polling_reports_each_change_once) {
  uv_fs_poll_t handle = {.data = "poll"};
  write_file("a", "1");
  write_file("b", "22");
  CHECK_OK(uv_fs_poll_init(LOOP, &handle) || uv_fs_poll_start(&handle, note_change, "file", 1));
  run_until("ENOENT");
  CHECK_OK(rename("a", "file"));
  run_until("0>1");
  CHECK_OK(rename("b", "file"));
  run_until("1>2");
  char path[8];
  size_t size = sizeof path;
  CHECK_OK(uv_fs_poll_getpath(&handle, path, &size));
  CHECK_STR(path, "file");
  take_log();
  // Each start leaves a request under way, which the close must wait for.
  for (int i = 0; i < 3; i++)
    CHECK_OK(uv_fs_poll_stop(&handle) || uv_fs_poll_start(&handle, note_change, "file", 1));
  uv_close(HANDLE(&handle), note_close);
  run();
  CHECK_LOG("close:poll");
  finish();
}
