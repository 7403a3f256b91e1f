/* What every other header needs: the export mark, type names and embedded private parts. */
#ifndef UV_TYPES_H
#define UV_TYPES_H

/* Programs written for libuv count on uv.h to bring all of these in. */
#include <arpa/inet.h>
#include <dirent.h>
#include <fcntl.h>
#include <math.h>
#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <pthread.h>
#include <pwd.h>
#include <semaphore.h>
#include <signal.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/param.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/types.h>
#include <termios.h>

#ifndef UV_EXTERN
#ifdef __cplusplus
#define UV_EXTERN extern "C" __attribute__((visibility("default")))
#else
#define UV_EXTERN __attribute__((visibility("default")))
#endif
#endif

typedef struct uv_loop_s uv_loop_t;
typedef struct uv_handle_s uv_handle_t;
typedef struct uv_stream_s uv_stream_t;
typedef struct uv_req_s uv_req_t;

typedef int uv_file;
typedef int uv_os_fd_t;
typedef int uv_os_sock_t;

/* Laid out like struct iovec. */
typedef struct uv_buf_t {
  char *base;
  size_t len;
} uv_buf_t;

UV_EXTERN uv_buf_t uv_buf_init(char *base, unsigned int len);

/* The rest is private. It is here because programs allocate the structures that embed it. */

/* A list or one of its members: src/base/list.h. */
struct gy_list {
  struct gy_list *next;
  struct gy_list *prev;
};

/* Interest in one descriptor: src/loop/watcher.h. */
struct gy_watcher {
  void (*on_ready)(uv_loop_t *loop, struct gy_watcher *watcher, unsigned events);
  struct gy_list deferred_link;
  struct gy_list changed_link;
  uint32_t serial; /* Tells this watcher's events from those of an earlier owner of fd. */
  uint16_t wanted; /* Events asked for. */
  uint16_t armed;  /* Events that the poller has been told about. */
  int fd;
  uint16_t traits;
  int16_t refusal; /* Why the poller last refused fd. */
};

/* One piece of work for the thread pool: src/pool/pool.h. */
struct gy_job {
  const struct gy_job_type *type;
  uv_loop_t *loop;
  struct gy_list link;
  uint32_t sequence; /* Order of submission. */
  uint8_t is_queued;
  uint8_t is_cancelled;
};

#endif
