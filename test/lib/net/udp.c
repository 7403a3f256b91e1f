#include "support.h"

static void note_datagram(uv_udp_t *udp, ssize_t nread, const uv_buf_t *buf,
                          const struct sockaddr *sender, unsigned flags) {
  if (nread > 0)
    note("%.*s/%u", (int)nread, buf->base, flags);
  else if (nread < 0 || sender != NULL || flags & UV_UDP_MMSG_FREE)
    note("%s/%u", outcome(nread), flags);
}

static void note_send(uv_udp_send_t *req, int status) {
  note("send:%s", outcome(status));
}

static struct sockaddr_in receive_on_loopback(uv_udp_t *udp, unsigned flags, uv_alloc_cb alloc_cb) {
  struct sockaddr_in address = loopback(0);
  int size = sizeof address;
  CHECK_OK(uv_udp_init_ex(LOOP, udp, flags) || uv_udp_bind(udp, ADDRESS(&address), 0));
  CHECK_OK(uv_udp_getsockname(udp, ADDRESS(&address), &size) ||
           uv_udp_recv_start(udp, alloc_cb, note_datagram));
  return address;
}

static void lend_four_bytes(uv_handle_t *handle, size_t size, uv_buf_t *buf) {
  lend_buffer(handle, size, buf);
  buf->len = 4;
}

TEST(datagrams_keep_their_bounds_and_order) {
  static char huge[70000];
  uv_udp_t server, client;
  uv_udp_send_t sends[4];
  struct sockaddr_in address = receive_on_loopback(&server, 0, lend_four_bytes);
  uv_buf_t parts[] = {*TEXT("t"), *TEXT("o"), *TEXT("o"), *TEXT(" "), *TEXT("long")};
  CHECK_EQ(uv_udp_recv_start(&server, lend_buffer, note_datagram), UV_EALREADY);
  CHECK_OK(uv_udp_init(LOOP, &client));
  CHECK_OK(uv_udp_send(&sends[0], &client, TEXT("one"), 1, ADDRESS(&address), note_send));
  CHECK_OK(uv_udp_send(&sends[1], &client, TEXT(""), 1, ADDRESS(&address), NULL));
  CHECK_OK(uv_udp_send(&sends[2], &client, parts, 5, ADDRESS(&address), NULL));
  CHECK_OK(uv_udp_send(&sends[3], &client, &(uv_buf_t){huge, sizeof huge}, 1, ADDRESS(&address),
                       note_send));
  CHECK(uv_udp_get_send_queue_count(&client) == 4 && uv_udp_get_send_queue_size(&client) == 70011);
  CHECK_EQ(uv_udp_try_send(&client, TEXT("x"), 1, ADDRESS(&address)), UV_EAGAIN);
  run_until("too /2");
  CHECK_LOG("send:ok send:EMSGSIZE one/0 ok/0 too /2");
  CHECK_OK(uv_udp_recv_stop(&server));
  run();
  finish();
}

TEST(closing_cancels_what_is_unsent) {
  uv_udp_t server, client = {.data = "udp"};
  uv_udp_send_t sends[2];
  struct sockaddr_in address = receive_on_loopback(&server, 0, lend_buffer);
  CHECK_OK(uv_udp_recv_stop(&server) || uv_udp_init(LOOP, &client));
  for (int i = 0; i < 2; i++)
    CHECK_OK(uv_udp_send(&sends[i], &client, TEXT("x"), 1, ADDRESS(&address), note_send));
  uv_close(HANDLE(&client), note_close);
  run();
  CHECK_LOG("send:ok send:ECANCELED close:udp");
  finish();
}

static void lend_four_slots(uv_handle_t *handle, size_t size, uv_buf_t *buf) {
  static char room[4 << 16];
  *buf = uv_buf_init(room, sizeof room);
}

TEST(many_datagrams_go_and_come_in_one_call) {
  uv_udp_t server, client;
  struct sockaddr_in address = receive_on_loopback(&server, UV_UDP_RECVMMSG, lend_four_slots);
  CHECK(uv_udp_using_recvmmsg(&server));
  CHECK_OK(uv_udp_init(LOOP, &client) ||
           uv_udp_open_ex(&client, socket(AF_INET, SOCK_DGRAM, 0), UV_UDP_REUSEPORT));
  CHECK_EQ(uv_udp_try_send2(&client, 2, (uv_buf_t *[]){TEXT("a"), TEXT("b")}, (unsigned[]){1, 1},
                            (struct sockaddr *[]){ADDRESS(&address), ADDRESS(&address)}, 0),
           2);
  turn();
  CHECK_LOG("a/8 b/8 ok/16");
  finish();
}

TEST(a_connected_socket_takes_no_address_and_hears_of_refusals) {
  uv_udp_t server, client, reopened;
  struct sockaddr_in address = receive_on_loopback(&server, 0, lend_buffer), own = loopback(0),
                     peer;
  int size = sizeof peer, fd;
  CHECK_OK(uv_udp_init(LOOP, &client) || uv_udp_bind(&client, ADDRESS(&own), UV_UDP_LINUX_RECVERR));
  CHECK_EQ(uv_udp_try_send(&client, TEXT("x"), 1, NULL), UV_EDESTADDRREQ);
  CHECK_EQ(uv_udp_connect(&client, NULL), UV_ENOTCONN);
  CHECK_OK(uv_udp_connect(&client, ADDRESS(&address)) || uv_fileno(HANDLE(&client), &fd));
  CHECK_OK(uv_udp_init(LOOP, &reopened) || uv_udp_open(&reopened, dup(fd)));
  CHECK_EQ(uv_udp_try_send(&reopened, TEXT("x"), 1, ADDRESS(&address)), UV_EISCONN);
  CHECK_OK(uv_udp_getpeername(&client, ADDRESS(&peer), &size));
  CHECK_EQ(peer.sin_port, address.sin_port);
  uv_close(HANDLE(&server), NULL);
  CHECK_OK(uv_udp_recv_start(&client, lend_buffer, note_datagram));
  CHECK_EQ(uv_udp_try_send(&client, TEXT("x"), 1, NULL), 1);
  run_until("ECONNREFUSED");
  CHECK_OK(uv_udp_connect(&client, NULL));
  CHECK_EQ(uv_udp_getpeername(&client, ADDRESS(&peer), &size), UV_ENOTCONN);
  finish();
}

TEST(multicast_reaches_a_member) {
  enter_private_network();
  uv_udp_t udp;
  struct sockaddr_in any, group;
  CHECK_OK(uv_ip4_addr("0.0.0.0", 8000, &any) || uv_ip4_addr("239.1.2.3", 8000, &group));
  CHECK_OK(uv_udp_init(LOOP, &udp) || uv_udp_bind(&udp, ADDRESS(&any), UV_UDP_REUSEADDR));
  CHECK_OK(uv_udp_set_multicast_interface(&udp, "127.0.0.1") ||
           uv_udp_set_multicast_loop(&udp, true));
  CHECK_OK(uv_udp_set_multicast_ttl(&udp, 0) || uv_udp_set_ttl(&udp, 1) ||
           uv_udp_set_broadcast(&udp, true));
  CHECK_EQ(uv_udp_set_ttl(&udp, 256), UV_EINVAL);
  CHECK_EQ(uv_udp_set_membership(&udp, "nonsense", NULL, UV_JOIN_GROUP), UV_EINVAL);
  CHECK_OK(uv_udp_set_membership(&udp, "239.1.2.3", "127.0.0.1", UV_JOIN_GROUP));
  CHECK_OK(uv_udp_recv_start(&udp, lend_buffer, note_datagram));
  CHECK_EQ(uv_udp_try_send(&udp, TEXT("all"), 1, ADDRESS(&group)), 3);
  run_until("all/0");
  CHECK_OK(uv_udp_set_membership(&udp, "239.1.2.3", "127.0.0.1", UV_LEAVE_GROUP));
  CHECK_OK(
      uv_udp_set_source_membership(&udp, "232.1.2.3", "127.0.0.1", "127.0.0.1", UV_JOIN_GROUP));

  uv_udp_t six;
  CHECK_OK(uv_udp_init(LOOP, &six) ||
           uv_udp_set_membership(&six, "ff02::7", "::%lo", UV_JOIN_GROUP));
  CHECK_OK(uv_udp_set_multicast_interface(&six, "::%lo") || uv_udp_set_ttl(&six, 3));
  CHECK_OK(uv_udp_set_source_membership(&six, "ff32::8", "::%lo", "::1", UV_JOIN_GROUP));
  CHECK_EQ(uv_udp_set_membership(&six, "ff02::9", "::%lo", UV_LEAVE_GROUP), UV_EADDRNOTAVAIL);
  finish();
}
