#include <sys/resource.h>

#include "support.h"

static uv_tcp_t accepted[128];
static int accepted_count;

static void take(uv_stream_t *server, int status) {
  CHECK_OK(status);
  uv_tcp_t *connection = &accepted[accepted_count++];
  CHECK_OK(uv_tcp_init(server->loop, connection) || uv_accept(server, STREAM(connection)));
  CHECK_OK(uv_read_start(STREAM(connection), lend_buffer, note_read));
}

static void leave(uv_stream_t *server, int status) {
  note("offered");
}

static int option_of(uv_tcp_t *tcp, int level, int name) {
  int fd, value = 0;
  CHECK_OK(uv_fileno(HANDLE(tcp), &fd) ||
           getsockopt(fd, level, name, &value, &(socklen_t){sizeof value}));
  return value;
}

TEST(what_is_queued_while_connecting_follows_the_connect) {
  uv_tcp_t server, client;
  uv_connect_t connect;
  uv_write_t write;
  uv_shutdown_t shutdown;
  struct sockaddr_in address = loopback(listen_on_loopback(&server, 1, take)), peer;
  int size = sizeof peer;
  CHECK_OK(uv_tcp_init(LOOP, &client) || uv_tcp_nodelay(&client, true) ||
           uv_tcp_keepalive(&client, true, 60));
  CHECK_EQ(uv_read_start(STREAM(&client), lend_buffer, note_read), UV_ENOTCONN);
  CHECK_OK(uv_tcp_connect(&connect, &client, ADDRESS(&address), note_connect));
  CHECK_EQ(uv_tcp_connect(&(uv_connect_t){0}, &client, ADDRESS(&address), NULL), UV_EALREADY);
  CHECK_OK(uv_write(&write, STREAM(&client), TEXT("hi"), 1, NULL) ||
           uv_shutdown(&shutdown, STREAM(&client), NULL));
  run_until("EOF");
  CHECK_LOG("connect:ok read:hi read:EOF");
  CHECK_OK(uv_tcp_getpeername(&client, ADDRESS(&peer), &size));
  CHECK_EQ(peer.sin_port, address.sin_port);
  CHECK(option_of(&client, IPPROTO_TCP, TCP_NODELAY) &&
        option_of(&client, SOL_SOCKET, SO_KEEPALIVE));
  CHECK_OK(uv_tcp_keepalive_ex(&client, true, 5, 6, 7));
  CHECK_EQ(option_of(&client, IPPROTO_TCP, TCP_KEEPCNT), 7);
  CHECK_EQ(uv_tcp_keepalive(&client, true, 0), UV_EINVAL);
  int set = 8192, got = 0;
  CHECK_OK(uv_send_buffer_size(HANDLE(&client), &set) ||
           uv_recv_buffer_size(HANDLE(&client), &set));
  CHECK_OK(uv_recv_buffer_size(HANDLE(&client), &got));
  CHECK_EQ(got, 2 * set);
  finish();
}

TEST(a_refused_connect_cancels_its_writes) {
  uv_tcp_t deaf, client;
  uv_connect_t connect;
  uv_write_t write;
  struct sockaddr_in address = loopback(0);
  int size = sizeof address;
  CHECK_OK(uv_tcp_init_ex(LOOP, &deaf, AF_INET) || uv_tcp_bind(&deaf, ADDRESS(&address), 0));
  CHECK_OK(uv_tcp_getsockname(&deaf, ADDRESS(&address), &size) || uv_tcp_init(LOOP, &client));
  CHECK_OK(uv_tcp_connect(&connect, &client, ADDRESS(&address), note_connect));
  CHECK_OK(uv_write(&write, STREAM(&client), TEXT("x"), 1, note_write));
  run();
  CHECK_LOG("connect:ECONNREFUSED write:ECANCELED");
  finish();
}

TEST(a_taken_port_is_reported_by_listen_or_connect) {
  uv_tcp_t server, rival;
  uv_connect_t connect;
  struct sockaddr_in address = loopback(listen_on_loopback(&server, 1, take));
  CHECK_EQ(uv_tcp_init_ex(LOOP, &rival, AF_UNIX), UV_EINVAL);
  CHECK_OK(uv_tcp_init(LOOP, &rival));
  CHECK_EQ(uv_tcp_bind(&rival, ADDRESS(&address), UV_TCP_IPV6ONLY), UV_EINVAL);
  CHECK_OK(uv_tcp_bind(&rival, ADDRESS(&address), 0));
  CHECK_EQ(uv_listen(STREAM(&rival), 1, take), UV_EADDRINUSE);
  CHECK_OK(uv_tcp_connect(&connect, &rival, ADDRESS(&address), note_connect));
  run_until("connect:EADDRINUSE");
  finish();
}

TEST(ipv6_listeners_can_share_a_port) {
  enter_private_network();
  uv_tcp_t servers[2], client;
  uv_connect_t connect;
  struct sockaddr_in6 address;
  CHECK_OK(uv_ip6_addr("::1", 8000, &address));
  for (int i = 0; i < 2; i++) {
    CHECK_OK(uv_tcp_init(LOOP, &servers[i]));
    CHECK_OK(uv_tcp_bind(&servers[i], ADDRESS(&address), UV_TCP_REUSEPORT | UV_TCP_IPV6ONLY));
    CHECK_OK(uv_listen(STREAM(&servers[i]), 1, leave));
  }
  CHECK_OK(uv_tcp_init(LOOP, &client) ||
           uv_tcp_connect(&connect, &client, ADDRESS(&address), NULL));
  run_until("offered");
  finish();
}

TEST(a_reset_reaches_the_peer) {
  uv_tcp_t server, client = {.data = "client"};
  int fd = dial(listen_on_loopback(&server, 1, take));
  CHECK_OK(uv_tcp_init(LOOP, &client) || uv_tcp_open(&client, fd));
  turn();
  CHECK_OK(uv_tcp_close_reset(&client, note_close));
  run_until("read:ECONNRESET");
  CHECK(!uv_is_readable(STREAM(&accepted[0])) && !uv_is_active(HANDLE(&accepted[0])));
  finish();
}

TEST(an_untaken_connection_pauses_listening) {
  uv_tcp_t server;
  int port = listen_on_loopback(&server, 8, leave);
  CHECK_EQ(uv_accept(STREAM(&server), STREAM(&server)), UV_EAGAIN);
  dial(port);
  dial(port);
  turn();
  turn();
  CHECK_LOG("offered");
  take(STREAM(&server), 0);
  turn();
  CHECK_LOG("offered");
  finish();
}

GYRE_TEST(a_hundred_queued_connections_take_under_ten_turns) {
  uv_tcp_t server;
  int port = listen_on_loopback(&server, 128, take);
  for (int i = 0; i < 101; i++)
    dial(port);
  CHECK_OK(uv_tcp_simultaneous_accepts(&server, false));
  turn();
  CHECK_EQ(accepted_count, 1);
  CHECK_OK(uv_tcp_simultaneous_accepts(&server, true));
  turn();
  CHECK(accepted_count < 50);
  for (int i = 1; i < 10; i++)
    turn();
  CHECK_EQ(accepted_count, 101);
  finish();
}

#if TESTING_GYRE
static void note_accept_error(uv_stream_t *listener, int error) {
  note("%s", outcome(error));
}

GYRE_TEST(at_the_descriptor_limit_a_listener_rests_and_loses_nobody) {
  uv_tcp_t server;
  uv_timer_t timer = {.data = "timer"};
  int client = dial(listen_on_loopback(&server, 8, take));
  CHECK_EQ(write(client, "hello", 5), 5);
  CHECK_OK(gyre_on_accept_error(LOOP, note_accept_error) ||
           setrlimit(RLIMIT_NOFILE, &(struct rlimit){64, 64}));
  int last = -1;
  for (int fd; (fd = dup(client)) >= 0;)
    last = fd;
  CHECK_OK(uv_timer_init(LOOP, &timer) || uv_timer_start(&timer, note_timer, 100, 0));
  run_until("timer");
  uv_metrics_t metrics;
  CHECK_OK(uv_metrics_info(LOOP, &metrics));
  CHECK(metrics.loop_count < 20 && strstr(take_log(), "EMFILE") != NULL);
  close(last);
  run_until("read:hello");
  finish();
}
#endif

TEST(lookups_answer_at_once_without_a_callback) {
  uv_getaddrinfo_t addresses;
  uv_getnameinfo_t name;
  struct addrinfo numeric = {.ai_flags = AI_NUMERICHOST, .ai_socktype = SOCK_STREAM};
  CHECK_OK(uv_getaddrinfo(LOOP, &addresses, NULL, "127.0.0.1", "80", &numeric));
  CHECK_OK(uv_getnameinfo(LOOP, &name, NULL, addresses.addrinfo->ai_addr,
                          NI_NUMERICHOST | NI_NUMERICSERV));
  uv_freeaddrinfo(addresses.addrinfo);
  CHECK_STR(name.host, "127.0.0.1");
  CHECK_STR(name.service, "80");
  CHECK_EQ(uv_getaddrinfo(LOOP, &addresses, NULL, "bücher.invalid", NULL, &numeric), UV_EAI_NONAME);
  CHECK_EQ(uv_getaddrinfo(LOOP, &addresses, NULL, "127.0.0.1", "no-such", &numeric),
           UV_EAI_SERVICE);
  CHECK_EQ(uv_getaddrinfo(LOOP, &addresses, NULL, "\xff", NULL, &numeric), UV_EINVAL);
  CHECK_EQ(uv_getaddrinfo(LOOP, &addresses, NULL, NULL, NULL, NULL), UV_EINVAL);
  finish();
}

static void take_and_note(uv_stream_t *server, int status) {
  take(server, status);
  note("taken");
}

// Any process that shares the listener can do this, as can a spawn that lends it as standard input.
TEST(a_listener_made_to_block_does_not_hang_the_loop) {
  uv_tcp_t server;
  int fd, port = listen_on_loopback(&server, 8, take_and_note);
  CHECK_OK(uv_fileno(HANDLE(&server), &fd) || fcntl(fd, F_SETFL, 0));
  int client = dial(port);
  run_until("taken");
  close(client);
  finish();
}
