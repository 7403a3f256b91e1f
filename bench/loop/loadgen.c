/* loadgen MODE PORT SOCKETS CPU: loads its parent, an echo server on 127.0.0.1.
 *
 * Prints "OPS WALL_NS SERVER_CPU_NS" for the measured interval, then the bytes
 * sent in all. It never sleeps, so the server does not pay for waking it, just
 * as it would not for a remote client. */
#include <errno.h>
#include <inttypes.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sched.h>
#include <sys/socket.h>
#include <unistd.h>

#include "util.h"

enum {
  WARMUP_MS = 100,
  MAX_SOCKETS = 1024,
  MESSAGE = 64,
  BULK_CHUNK = 64 << 10,
  BULK_WINDOW = 512 << 10,
  PERIOD = 65521 /* Prime, so a lost or repeated chunk cannot go unnoticed. */
};

/* A socket, whose n-th byte is pattern[(start + n) % PERIOD]. */
typedef struct {
  int fd;
  uint64_t sent, received; /* Both count from start. */
} peer_t;

static enum {
  ECHO,
  BULK,
  ACCEPT,
  UDP
} mode;
static struct sockaddr_in server;
static unsigned char pattern[PERIOD + BULK_CHUNK];
static peer_t peers[MAX_SOCKETS];
static int peer_count;
static uint64_t rng, bytes_sent;

static void open_peer(peer_t *peer) {
  peer->sent = peer->received = random_below(&rng, PERIOD);
  peer->fd = socket(AF_INET, mode == UDP ? SOCK_DGRAM : SOCK_STREAM, 0);
  CHECK(peer->fd >= 0);
  if (mode == ACCEPT) {
    /* Close with a reset, so that no TIME_WAIT state outlives the run. */
    struct linger reset = {.l_onoff = 1};
    CHECK(setsockopt(peer->fd, SOL_SOCKET, SO_LINGER, &reset, sizeof reset) == 0);
  } else if (mode != UDP) {
    CHECK(setsockopt(peer->fd, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int)) == 0);
  }
  CHECK(connect(peer->fd, (struct sockaddr *)&server, sizeof server) == 0);
}

static void send_next(peer_t *peer, size_t length) {
  ssize_t n = send(peer->fd, pattern + peer->sent % PERIOD, length, MSG_NOSIGNAL);
  CHECK(n == (ssize_t)length);
  peer->sent += length;
  bytes_sent += length;
}

/* Receives and checks some bytes; returns 0 at the end of the stream. */
static size_t receive_some(peer_t *peer) {
  static unsigned char data[BULK_CHUNK];
  ssize_t n;
  while ((n = recv(peer->fd, data, sizeof data, MSG_DONTWAIT)) < 0) {
    /* Spin on poll(), which unlike recv() leaves the socket unlocked. */
    struct pollfd readable = {.fd = peer->fd, .events = POLLIN};
    CHECK(errno == EAGAIN);
    while (poll(&readable, 1, 0) == 0)
      continue;
  }
  CHECK(memcmp(data, pattern + peer->received % PERIOD, (size_t)n) == 0);
  peer->received += (size_t)n;
  CHECK(peer->received <= peer->sent);
  return (size_t)n;
}

static void receive_until(peer_t *peer, uint64_t outstanding) {
  while (peer->sent - peer->received > outstanding)
    CHECK(receive_some(peer) > 0);
}

static void close_peer(peer_t *peer) {
  receive_until(peer, 0);
  if (mode == ACCEPT)
    CHECK(receive_some(peer) == 0);
  close(peer->fd);
}

/* One request on every socket; returns their number.
 *
 * The server is held asleep while they are queued, so it always finds a full
 * batch, as a saturated server does. Otherwise a server faster than this program
 * would burn its advantage on tiny batches and score this program's rate. */
static double exchange(void) {
  bool burst = peer_count > 1;
  if (burst)
    CHECK(write(CONTROL_FD, "", 1) == 1);
  for (int i = 0; i < peer_count; i++) {
    if (mode == ACCEPT)
      open_peer(&peers[i]);
    send_next(&peers[i], MESSAGE);
  }
  if (burst)
    CHECK(write(STDOUT_FILENO, "\n", 1) == 1);

  /* Last first, which keeps us off the sockets while the server works. */
  for (int i = peer_count - 1; i >= 0; i--) {
    receive_until(&peers[i], 0);
    if (mode == ACCEPT)
      close_peer(&peers[i]);
  }
  return peer_count;
}

/* Keeps a window of data in flight; returns the MiB sent. */
static double stream(void) {
  receive_until(&peers[0], BULK_WINDOW - BULK_CHUNK);
  send_next(&peers[0], BULK_CHUNK);
  return BULK_CHUNK / 1048576.0;
}

static double run_for(uint64_t ms) {
  uint64_t end = clock_ns(CLOCK_MONOTONIC) + ms * NS_PER_MS;
  double ops = 0;
  while (clock_ns(CLOCK_MONOTONIC) < end)
    ops += mode == BULK ? stream() : exchange();
  return ops;
}

static void configure(int argc, char **argv) {
  static const char *const modes[] = {
      [ECHO] = "echo", [BULK] = "bulk", [ACCEPT] = "accept", [UDP] = "udp"};
  CHECK(argc == 5);
  while (mode < COUNT_OF(modes) && strcmp(argv[1], modes[mode]) != 0)
    mode++;
  CHECK(mode < COUNT_OF(modes));

  server.sin_family = AF_INET;
  server.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
  server.sin_port = htons((uint16_t)atoi(argv[2]));
  peer_count = atoi(argv[3]);
  CHECK(peer_count > 0 && peer_count <= MAX_SOCKETS);

  cpu_set_t set;
  CPU_ZERO(&set);
  CPU_SET(atoi(argv[4]), &set);
  CHECK(sched_setaffinity(0, sizeof set, &set) == 0);
}

int main(int argc, char **argv) {
  clockid_t server_clock;
  alarm(WATCHDOG_S);
  configure(argc, argv);
  CHECK(clock_getcpuclockid(getppid(), &server_clock) == 0);
  for (size_t i = 0; i < sizeof pattern; i++)
    pattern[i] = i < PERIOD ? random_below(&rng, 256) : pattern[i - PERIOD];

  int persistent = mode == ACCEPT ? 0 : peer_count;
  for (int i = 0; i < persistent; i++)
    open_peer(&peers[i]);
  run_for(WARMUP_MS);

  uint64_t cpu_start = clock_ns(server_clock), wall_start = clock_ns(CLOCK_MONOTONIC);
  double ops = run_for(RUN_MS);
  uint64_t wall_ns = clock_ns(CLOCK_MONOTONIC) - wall_start;
  uint64_t cpu_ns = clock_ns(server_clock) - cpu_start;

  for (int i = 0; i < persistent; i++)
    close_peer(&peers[i]);
  printf("%.3f %" PRIu64 " %" PRIu64 " %" PRIu64 "\n", ops, wall_ns, cpu_ns, bytes_sent);
  return EXIT_SUCCESS;
}
