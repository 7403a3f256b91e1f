/* File system workloads on freshly written, hence cached, files under $TMPDIR. */
#include <fcntl.h>
#include <limits.h>
#include <unistd.h>

#include "bench.h"

enum {
  IN_FLIGHT = 32,
  BLOCK = 4096,
  BLOCKS = 1024,
  FILES = 64,
  CPU_JOBS = 8,
  CPU_JOB_MS = 10
};

/* One chain of requests. */
typedef struct {
  uv_fs_t req;
  bool waiting;   /* Submitted, and its callback is still to come. */
  uint32_t index; /* The block or file being worked on. */
  uv_file fd;
  unsigned char data[BLOCK];
} chain_t;

/* Files 0..FILES-1 are small; file FILES holds BLOCKS blocks. */
static char directory[PATH_MAX / 2], paths[FILES + 1][PATH_MAX];
static int big_file;
/* Block or file i holds the bytes of pattern from offset i on. */
static unsigned char pattern[BLOCKS + BLOCK];

static void (*begin_operation)(uv_loop_t *loop, chain_t *chain);
static uint64_t rng, completed;

static ssize_t file_size(uint32_t index) {
  return BLOCK - (ssize_t)index;
}

static void remove_files(void) {
  for (int i = 0; i <= FILES; i++)
    unlink(paths[i]);
  rmdir(directory);
}

static int create_file(int index) {
  snprintf(paths[index], sizeof paths[index], "%s/%d", directory, index);
  int fd = open(paths[index], O_RDWR | O_CREAT | O_EXCL, 0600);
  CHECK(fd >= 0);
  return fd;
}

static void create_files(void) {
  const char *tmp = getenv("TMPDIR");
  snprintf(directory, sizeof directory, "%s/loopbench.XXXXXX", tmp ? tmp : "/tmp");
  CHECK(mkdtemp(directory) != NULL);
  atexit(remove_files);

  for (size_t i = 0; i < sizeof pattern; i++)
    pattern[i] = random_below(&rng, 256);
  for (int i = 0; i < FILES; i++) {
    int fd = create_file(i);
    CHECK(write(fd, pattern + i, file_size(i)) == file_size(i));
    close(fd);
  }
  big_file = create_file(FILES);
  for (int i = 0; i < BLOCKS; i++)
    CHECK(write(big_file, pattern + i, BLOCK) == BLOCK);
}

/* Wraps each uv_fs_* call; a callback made from inside that call fails in claim(). */
static void submitted(chain_t *chain, int status) {
  CHECK(status == 0);
  chain->waiting = true;
}

static chain_t *claim(uv_fs_t *req) {
  chain_t *chain = (chain_t *)req;
  CHECK(chain->waiting);
  chain->waiting = false;
  return chain;
}

static void end_operation(chain_t *chain) {
  uv_loop_t *loop = chain->req.loop;
  uv_fs_req_cleanup(&chain->req);
  completed++;
  if (!time_is_up)
    begin_operation(loop, chain);
}

static result_t run_chains(uv_loop_t *loop, int count, void (*begin)(uv_loop_t *, chain_t *)) {
  static chain_t chains[IN_FLIGHT];
  begin_operation = begin;

  measure_start_timed(loop);
  for (int i = 0; i < count; i++)
    begin(loop, &chains[i]);
  run_loop(loop);
  for (int i = 0; i < count; i++)
    CHECK(!chains[i].waiting);
  return measure_stop(completed);
}

static void on_block(uv_fs_t *req) {
  chain_t *chain = claim(req);
  CHECK(req->result == BLOCK && memcmp(chain->data, pattern + chain->index, BLOCK) == 0);
  end_operation(chain);
}

static void begin_read(uv_loop_t *loop, chain_t *chain) {
  uv_buf_t buf = uv_buf_init((char *)chain->data, BLOCK);
  chain->index = random_below(&rng, BLOCKS);
  int64_t offset = (int64_t)chain->index * BLOCK;
  submitted(chain, uv_fs_read(loop, &chain->req, big_file, &buf, 1, offset, on_block));
}

result_t fs_read(uv_loop_t *loop) {
  create_files();
  return run_chains(loop, IN_FLIGHT, begin_read);
}

static void on_stat(uv_fs_t *req) {
  chain_t *chain = claim(req);
  CHECK(req->result == 0 && (ssize_t)req->statbuf.st_size == file_size(chain->index));
  end_operation(chain);
}

static void begin_stat(uv_loop_t *loop, chain_t *chain) {
  chain->index = random_below(&rng, FILES);
  submitted(chain, uv_fs_stat(loop, &chain->req, paths[chain->index], on_stat));
}

result_t fs_stat(uv_loop_t *loop) {
  create_files();
  return run_chains(loop, IN_FLIGHT, begin_stat);
}

/* Open, fstat, read, close: each completion submits the next step. */
static void on_readfile_step(uv_fs_t *req) {
  chain_t *chain = claim(req);
  uv_loop_t *loop = req->loop;
  ssize_t size = file_size(chain->index);

  switch (req->fs_type) {
  case UV_FS_OPEN:
    CHECK(req->result >= 0);
    chain->fd = (uv_file)req->result;
    uv_fs_req_cleanup(req);
    submitted(chain, uv_fs_fstat(loop, req, chain->fd, on_readfile_step));
    break;
  case UV_FS_FSTAT: {
    uv_buf_t buf = uv_buf_init((char *)chain->data, (unsigned)size);
    CHECK(req->result == 0 && (ssize_t)req->statbuf.st_size == size);
    uv_fs_req_cleanup(req);
    submitted(chain, uv_fs_read(loop, req, chain->fd, &buf, 1, -1, on_readfile_step));
    break;
  }
  case UV_FS_READ:
    CHECK(req->result == size && memcmp(chain->data, pattern + chain->index, size) == 0);
    uv_fs_req_cleanup(req);
    submitted(chain, uv_fs_close(loop, req, chain->fd, on_readfile_step));
    break;
  default: CHECK(req->fs_type == UV_FS_CLOSE && req->result == 0); end_operation(chain);
  }
}

static void begin_readfile(uv_loop_t *loop, chain_t *chain) {
  chain->index = random_below(&rng, FILES);
  const char *path = paths[chain->index];
  submitted(chain, uv_fs_open(loop, &chain->req, path, O_RDONLY, 0, on_readfile_step));
}

result_t fs_readfile(uv_loop_t *loop) {
  create_files();
  return run_chains(loop, IN_FLIGHT, begin_readfile);
}

static uint64_t cpu_jobs_done;

static void burn_cpu(uv_work_t *req) {
  uint64_t end = clock_ns(CLOCK_THREAD_CPUTIME_ID) + CPU_JOB_MS * NS_PER_MS;
  (void)req;
  while (clock_ns(CLOCK_THREAD_CPUTIME_ID) < end)
    for (volatile int i = 0; i < 10000; i++)
      continue;
}

static void after_burn(uv_work_t *req, int status) {
  CHECK(status == 0);
  if (time_is_up)
    return;
  cpu_jobs_done++;
  CHECK(uv_queue_work(req->loop, req, burn_cpu, after_burn) == 0);
}

/* One stat at a time while the pool is kept full of long jobs, which must not starve. */
result_t fs_under_load(uv_loop_t *loop) {
  static uv_work_t jobs[CPU_JOBS];
  create_files();
  for (int i = 0; i < CPU_JOBS; i++)
    CHECK(uv_queue_work(loop, &jobs[i], burn_cpu, after_burn) == 0);
  result_t result = run_chains(loop, 1, begin_stat);
  CHECK(cpu_jobs_done >= CPU_JOBS);
  return result;
}
