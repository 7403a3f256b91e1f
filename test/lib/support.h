// What most library tests need: the default loop, a log of what happened, and connected handles.
#ifndef GYRE_TEST_SUPPORT_H
#define GYRE_TEST_SUPPORT_H

#include <errno.h>
#include <unistd.h>

#include "harness.h"

#if TESTING_GYRE
#include <gyre.h>
#endif

#define LOOP uv_default_loop()
#define HANDLE(pointer) ((uv_handle_t *)(pointer))
#define STREAM(pointer) ((uv_stream_t *)(pointer))
#define ADDRESS(pointer) ((struct sockaddr *)(pointer))
#define COUNT_OF(array) (sizeof(array) / sizeof *(array))
#define TEXT(string) (&(uv_buf_t){(char *)(string), strlen(string)})

// Adds a word to the log.
void note(const char *format, ...) __attribute__((format(printf, 1, 2)));
// Returns the log, and starts a new one.
const char *take_log(void);
#define CHECK_LOG(expected) CHECK_STR(take_log(), expected)
// "ok", a number, or the name of an error.
const char *outcome(ssize_t status);

// Callbacks that log the name in their subject's `data`, and what they were given.
void note_close(uv_handle_t *handle);
void note_timer(uv_timer_t *timer);
void note_write(uv_write_t *req, int status);
void note_connect(uv_connect_t *req, int status);
void note_shutdown(uv_shutdown_t *req, int status);
void note_read(uv_stream_t *stream, ssize_t nread, const uv_buf_t *buf);
void lend_buffer(uv_handle_t *handle, size_t size, uv_buf_t *buf);

void run(void);
void turn(void);
// Turns the loop, waiting each time, until the log holds `word`.
void run_until(const char *word);
// Closes every handle, and then the loop.
void close_loop(uv_loop_t *loop);
#define finish() close_loop(LOOP)

struct sockaddr_in loopback(int port);
// Returns the port.
int listen_on_loopback(uv_tcp_t *server, int backlog, uv_connection_cb cb);
// Returns a blocking socket.
int dial(int port);
// Opens `pipe` on one end of a socket pair, and returns the other.
int open_pair(uv_pipe_t *pipe, int ipc);

void write_file(const char *path, const char *text);
const char *read_file(const char *path);
int count_descriptors(void);
// The exit code of a child, or 128 and its signal.
int await_exit(pid_t pid);
// Has the kernel answer a system call with a SECCOMP_RET_ action, in this thread and those it
// makes.
void filter_system_call(int number, unsigned action);
// Moves this process into a network of its own, with only loopback up, or skips the test.
void enter_private_network(void);

// A seeded generator, for tests that must repeat exactly.
uint32_t random_below(uint64_t *state, uint32_t limit);

#endif
