/* A server's side of loadgen. No libuv here. */
#ifndef LOOPBENCH_LOAD_H
#define LOOPBENCH_LOAD_H

#include "util.h"

/* Starts loadgen on another core and returns the control pipe. For each byte on that pipe the
 * server calls load_await_burst(); the end of the pipe ends the run. */
int load_start(char *mode, int port, int sockets);
/* Sleeps until loadgen has queued a request on every socket. */
void load_await_burst(void);
result_t load_finish(uint64_t bytes_received);

#endif
