/* The echo workloads on a bare readiness library. It makes the system calls itself and queues
 * nothing, so it does less than a libuv stream does. */
#include <errno.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>
#include <unistd.h>

#include "../loop/load.h"
#include "peer.h"

static const struct workload {
  const char *name;
  char *mode;
  int type, sockets;
} workloads[] = {
    {"tcp-echo-1", "echo", SOCK_STREAM, 1},
    {"tcp-echo-256", "echo", SOCK_STREAM, 256},
    {"udp-echo", "udp", SOCK_DGRAM, 128},
};

static char data[64 << 10];
static uint64_t bytes_received;

static bool echo_stream(int fd) {
  ssize_t length = recv(fd, data, sizeof data, 0);
  CHECK(length >= 0);
  bytes_received += (size_t)length;
  CHECK(length == 0 || send(fd, data, (size_t)length, 0) == length);
  return length > 0;
}

static bool echo_datagrams(int fd) {
  for (;;) {
    struct sockaddr_in peer;
    socklen_t size = sizeof peer;
    ssize_t length = recvfrom(fd, data, sizeof data, 0, (struct sockaddr *)&peer, &size);
    if (length < 0 && errno == EAGAIN)
      return true;
    CHECK(length > 0 &&
          sendto(fd, data, (size_t)length, 0, (struct sockaddr *)&peer, size) == length);
    bytes_received += (size_t)length;
  }
}

static bool accept_connection(int listener) {
  int fd = accept4(listener, NULL, NULL, SOCK_NONBLOCK);
  CHECK(fd >= 0 && setsockopt(fd, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int)) == 0);
  peer_watch(fd, echo_stream);
  return true;
}

static bool obey_control(int fd) {
  char request;
  if (read(fd, &request, 1) == 1)
    load_await_burst();
  else
    peer_stop();
  return true;
}

static void serve(const struct workload *workload) {
  struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
  socklen_t size = sizeof address;
  int fd = socket(AF_INET, workload->type | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
  CHECK(fd >= 0 && bind(fd, (struct sockaddr *)&address, size) == 0);
  CHECK(getsockname(fd, (struct sockaddr *)&address, &size) == 0);
  CHECK(workload->type == SOCK_DGRAM || listen(fd, 1024) == 0);
  peer_watch(fd, workload->type == SOCK_DGRAM ? echo_datagrams : accept_connection);
  peer_watch(load_start(workload->mode, ntohs(address.sin_port), workload->sockets), obey_control);
  peer_run();
  result_t result = load_finish(bytes_received);
  printf("%s %.1f echoes/cpu-s\n", workload->name, result.ops * 1e9 / (double)result.cpu_ns);
}

int main(int argc, char **argv) {
  alarm(WATCHDOG_S);
  for (size_t i = 0; argc == 2 && i < COUNT_OF(workloads); i++) {
    if (strcmp(argv[1], workloads[i].name) == 0) {
      serve(&workloads[i]);
      return EXIT_SUCCESS;
    }
  }
  fputs("usage: echo tcp-echo-1 | tcp-echo-256 | udp-echo\n", stderr);
  return 2;
}
