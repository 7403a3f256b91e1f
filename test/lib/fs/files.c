// Each test runs twice: with every request synchronous, and with every one called back.
#include "support.h"

static uv_fs_t req;
static uv_fs_cb callback;

static void on_done(uv_fs_t *done) {
  note("done");
}

static ssize_t await(int status) {
  if (callback != NULL && status == 0) {
    CHECK_LOG("");
    run();
    CHECK_LOG("done");
  }
  return status < 0 ? status : uv_fs_get_result(&req);
}

#define FS(name, ...)                                                                              \
  (uv_fs_req_cleanup(&req), await(uv_fs_##name(LOOP, &req, __VA_ARGS__, callback)))

#define FS_TEST(name)                                                                              \
  static void name(void);                                                                          \
  TEST(name) {                                                                                     \
    CHECK_OK(mkdir("sync", 0700) || mkdir("async", 0700) || chdir("sync"));                        \
    name();                                                                                        \
    callback = on_done;                                                                            \
    CHECK_OK(chdir("../async"));                                                                   \
    name();                                                                                        \
    uv_fs_req_cleanup(&req);                                                                       \
    finish();                                                                                      \
  }                                                                                                \
  static void name(void)

FS_TEST(contents_are_written_and_read) {
  int fd = FS(open, "file", UV_FS_O_RDWR | UV_FS_O_CREAT, 0600);
  CHECK(fcntl(fd, F_GETFD) == FD_CLOEXEC && uv_fs_get_type(&req) == UV_FS_OPEN);
  CHECK_STR(uv_fs_get_path(&req), "file");
  static uv_buf_t many[3000];
  for (int i = 0; i < 3000; i++)
    many[i] = *TEXT("ab");
  CHECK_EQ(FS(write, fd, many, 3000, -1), 6000);
  CHECK_EQ(FS(write, fd, TEXT("XY"), 1, 1), 2);
  CHECK_OK(FS(fsync, fd) || FS(fdatasync, fd) || FS(ftruncate, fd, 5));
  char got[16] = "";
  CHECK_EQ(FS(read, fd, &((uv_buf_t){got, 15}), 1, 0), 5);
  CHECK_STR(got, "aXYba");
  CHECK_EQ(FS(read, fd, &((uv_buf_t){got, 15}), 1, -1), 0);
  CHECK_EQ(lseek(fd, 1, SEEK_SET), 1);
  CHECK_EQ(FS(read, fd, &((uv_buf_t){got, 2}), 1, -1), 2);
  CHECK_EQ(FS(read, fd, ((uv_buf_t[]){{got + 2, 1}, {got + 3, 9}}), 2, -1), 2);
  CHECK_STR(got, "XYbaa");
  CHECK_OK(FS(close, fd));
  CHECK_EQ(FS(read, fd, &((uv_buf_t){got, 1}), 1, 0), UV_EBADF);
  CHECK_EQ(FS(read, fd, NULL, 0, 0), UV_EINVAL);
  CHECK_EQ(FS(open, "missing", O_RDONLY, 0), UV_ENOENT);
  CHECK_EQ(uv_fs_get_system_error(&req), ENOENT);
}

FS_TEST(reads_of_other_kinds_of_file_behave_as_the_system_call) {
  int ends[2];
  char got[4096];
  uv_buf_t room = {got, sizeof got};
  CHECK_OK(pipe(ends));
  CHECK_EQ(write(ends[1], "abc", 3), 3);
  CHECK_EQ(FS(read, ends[0], &room, 1, 0), UV_ESPIPE);
  CHECK_EQ(FS(read, ends[0], &room, 1, -1), 3);
  CHECK_EQ(FS(read, open(".", O_RDONLY), &room, 1, -1), UV_EISDIR);
  CHECK_EQ(FS(read, open("/proc/sys/kernel/ostype", O_RDONLY), &room, 1, -1), strlen("Linux\n"));
}

FS_TEST(attributes_are_set_and_seen) {
  write_file("file", "text");
  int fd = open("file", O_RDONLY);
  const uv_stat_t *status = uv_fs_get_statbuf(&req);
  CHECK_OK(FS(symlink, "file", "link", 0) || FS(chmod, "file", 0640) ||
           FS(utime, "link", 1.5, -2.25));
  CHECK_OK(FS(stat, "link"));
  CHECK(uv_fs_get_ptr(&req) == status && status->st_mode == (S_IFREG | 0640) &&
        status->st_size == 4);
  CHECK(status->st_atim.tv_nsec == 500000000 && status->st_mtim.tv_sec == -3 &&
        status->st_mtim.tv_nsec == 750000000);
  CHECK_OK(FS(lutime, "link", 7, 8) || FS(lstat, "link"));
  CHECK(S_ISLNK(status->st_mode) && status->st_mtim.tv_sec == 8);
  CHECK_OK(FS(fchmod, fd, 0600) || FS(futime, fd, UV_FS_UTIME_OMIT, UV_FS_UTIME_NOW) ||
           FS(fstat, fd));
  CHECK(status->st_mode == (S_IFREG | 0600) && status->st_atim.tv_sec == 1 &&
        status->st_mtim.tv_sec > 1000);
  CHECK_OK(FS(chown, "file", getuid(), -1) || FS(lchown, "link", -1, getgid()) ||
           FS(fchown, fd, -1, -1));
  CHECK_OK(FS(access, "file", R_OK));
  CHECK_EQ(FS(access, "file", X_OK), UV_EACCES);
  CHECK_OK(FS(statfs, "."));
  CHECK(((uv_statfs_t *)req.ptr)->f_bsize >= 512);
}

FS_TEST(names_are_made_moved_and_resolved) {
  CHECK(FS(mkstemp, "temp-XXXXXX") >= 0);
  CHECK_OK(rename(req.path, "first"));
  CHECK_EQ(FS(mkstemp, "no-pattern"), UV_EINVAL);
  CHECK_OK(FS(link, "first", "second") || FS(rename, "second", "third") || FS(unlink, "first"));
  CHECK_OK(FS(symlink, "third", "link", 0) || FS(readlink, "link"));
  CHECK_STR(req.ptr, "third");
  CHECK_OK(FS(realpath, "./link"));
  CHECK(*(char *)req.ptr == '/' && strcmp(strrchr(req.ptr, '/'), "/third") == 0);
  CHECK_EQ(FS(readlink, "third"), UV_EINVAL);
  CHECK_EQ(FS(realpath, "first"), UV_ENOENT);
}

FS_TEST(folders_are_listed) {
  CHECK_OK(FS(mkdtemp, "temp-XXXXXX") || rmdir(req.path));
  CHECK_EQ(FS(scandir, ".", 0), 0);
  CHECK_OK(FS(mkdir, "b", 0700) || mkfifo("a", 0600) || symlink("a", "c"));
  write_file("Z", "");
  CHECK_EQ(FS(scandir, ".", 0), 4);
  uv_dirent_t entries[3];
  while (uv_fs_scandir_next(&req, entries) == 0)
    note("%s:%d", entries->name, entries->type);
  CHECK_LOG("Z:1 a:4 b:2 c:3");
  CHECK_EQ(FS(scandir, ".", 0), 4);
  CHECK_OK(FS(opendir, "."));
  uv_dir_t *folder = req.ptr;
  folder->dirents = entries;
  folder->nentries = 3;
  CHECK_EQ(FS(readdir, folder), 3);
  CHECK_EQ(FS(readdir, folder), 1);
  CHECK_EQ(strlen(entries->name), 1);
  CHECK_EQ(FS(readdir, folder), 0);
  CHECK_OK(FS(closedir, folder) || FS(rmdir, "b"));
  CHECK_EQ(FS(opendir, "Z"), UV_ENOTDIR);
}

FS_TEST(copies_keep_contents_and_mode) {
  struct stat status;
  write_file("source", "text");
  write_file("copy", "something longer");
  CHECK_OK(chmod("source", 0751) || FS(copyfile, "source", "copy", UV_FS_COPYFILE_FICLONE) ||
           stat("copy", &status));
  CHECK_STR(read_file("copy"), "text");
  CHECK_EQ(status.st_mode & 0777, 0751);
  CHECK_EQ(FS(copyfile, "source", "copy", UV_FS_COPYFILE_EXCL), UV_EEXIST);
  CHECK_EQ(FS(copyfile, "source", "copy", -1), UV_EINVAL);
  CHECK_OK(FS(copyfile, "source", "source", 0));
  CHECK_STR(read_file("source"), "text");

  int ends[2], out = open("out", O_WRONLY | O_CREAT, 0600);
  CHECK_EQ(FS(sendfile, out, open("source", O_RDONLY), 1, 100), 3);
  CHECK_OK(pipe(ends));
  CHECK_EQ(write(ends[1], "ra", 2), 2);
  CHECK_EQ(FS(sendfile, out, ends[0], 0, 2), 2);
  CHECK_STR(read_file("out"), "extra");
}

enum {
  BLOCK = 16384,
  BLOCKS = 200
};

static char blocks[BLOCKS][BLOCK];

static void check_block(uv_fs_t *read) {
  char(*block)[BLOCK] = read->data;
  CHECK_EQ(read->result, BLOCK);
  CHECK((*block)[0] == (char)(block - blocks) && (*block)[BLOCK - 1] == (*block)[0]);
  uv_fs_req_cleanup(read);
  note(".");
}

TEST(many_reads_are_whole_whatever_is_cached) {
  static uv_fs_t reads[BLOCKS];
  int fd = open("file", O_RDWR | O_CREAT, 0600);
  for (int i = 0; i < BLOCKS; i++)
    CHECK_EQ(write(fd, memset(blocks[0], i, BLOCK), BLOCK), BLOCK);
  for (int round = 0; round < 2; round++) {
    memset(blocks, -1, sizeof blocks);
    for (int i = 0; i < BLOCKS; i++) {
      reads[i].data = blocks[i];
      CHECK_OK(uv_fs_read(LOOP, &reads[i], fd, &(uv_buf_t){blocks[i], BLOCK}, 1, (int64_t)i * BLOCK,
                          check_block));
    }
    run();
    CHECK_EQ(strlen(take_log()), 2 * BLOCKS - 1);
    // Leaves only the first page of the first block in memory.
    CHECK_OK(fsync(fd) || posix_fadvise(fd, 0, 0, POSIX_FADV_DONTNEED) ||
             posix_fadvise(fd, 0, 0, POSIX_FADV_RANDOM));
    CHECK_EQ(pread(fd, blocks[0], 1, 0), 1);
  }
  finish();
}

TEST(the_open_flags_are_the_c_librarys) {
  CHECK(UV_FS_O_DSYNC == O_DSYNC && UV_FS_O_DIRECT == O_DIRECT && UV_FS_O_NOATIME == O_NOATIME);
  CHECK(UV_FS_O_DIRECTORY == O_DIRECTORY && UV_FS_O_NOFOLLOW == O_NOFOLLOW);
}
