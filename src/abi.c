// Pins libuv 1.52's sizes, and the private offsets that real programs read, on 64-bit Linux.
// test/lib/library.test.js compares every public field with the installed libuv.
#include <assert.h>
#include <sys/uio.h>
#include <uv.h>

#define SIZE(type, bytes) static_assert(sizeof(type) == (bytes), "size of " #type)
#define OFFSET(type, field, bytes) static_assert(offsetof(type, field) == (bytes), #type "." #field)

SIZE(uv_handle_t, 96);
SIZE(uv_async_t, 128);
SIZE(uv_check_t, 120);
SIZE(uv_fs_event_t, 136);
SIZE(uv_fs_poll_t, 104);
SIZE(uv_idle_t, 120);
SIZE(uv_pipe_t, 264);
SIZE(uv_poll_t, 160);
SIZE(uv_prepare_t, 120);
SIZE(uv_process_t, 136);
SIZE(uv_signal_t, 152);
SIZE(uv_stream_t, 248);
SIZE(uv_tcp_t, 248);
SIZE(uv_timer_t, 152);
SIZE(uv_tty_t, 312);
SIZE(uv_udp_t, 216);

SIZE(uv_req_t, 64);
SIZE(uv_connect_t, 96);
SIZE(uv_fs_t, 440);
SIZE(uv_getaddrinfo_t, 160);
SIZE(uv_getnameinfo_t, roundup(288 + NI_MAXHOST, 8));
SIZE(uv_random_t, 144);
SIZE(uv_shutdown_t, 80);
SIZE(uv_udp_send_t, 320);
SIZE(uv_work_t, 128);
SIZE(uv_write_t, 192);

SIZE(uv_loop_t, 808 + sizeof(uv_mutex_t)); // 848 on x86-64, and 856 on arm64 with glibc
SIZE(uv_buf_t, sizeof(struct iovec));
OFFSET(uv_buf_t, len, offsetof(struct iovec, iov_len));

OFFSET(uv_timer_t, timeout, 128);                    // Node's process.report
OFFSET(uv_handle_t, flags, 88);                      // uvloop
OFFSET(uv_handle_t, close_cb, 24);                   // Node's report of leaked handles
OFFSET(uv_stream_t, io_watcher.fd, 184);             // old Node, and assorted servers
OFFSET(uv_udp_t, io_watcher.fd, 176);                // the same
OFFSET(uv_poll_t, io_watcher.fd, 152);               // the same
OFFSET(uv_pipe_t, pipe_fname, 256);                  // libuv's tests
OFFSET(uv_fs_t, new_path, 272);                      // libuv's tests
OFFSET(uv_fs_t, bufs, 296);                          // libuv's tests
OFFSET(uv_getaddrinfo_t, addrinfo, 144);             // luv
OFFSET(uv_getnameinfo_t, host, 252);                 // luv
OFFSET(uv_getnameinfo_t, service, 252 + NI_MAXHOST); // luv
