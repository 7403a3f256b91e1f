#include <time.h>

#include <linux/errqueue.h>

#include "base/error.h"
#include "loop/dispatch.h"
#include "loop/watcher.h"
#include "net/udp/udp.h"

enum {
  DATAGRAM_BYTES = 64 << 10,
  DATAGRAMS_PER_EVENT = 32, // so that a flood cannot starve the rest
  DATAGRAMS_PER_CALL = 20,
};

// The callback is fixed before allocating, so that each buffer goes back to its owner even if the
// handle is stopped meanwhile.
typedef struct {
  uv_udp_t *handle;
  uv_udp_recv_cb recv_cb;
  uv_buf_t buf;
} reception;

static bool is_receiving(const uv_udp_t *handle) {
  return handle->recv_cb != NULL && !gy_handle_is_closing(handle);
}

static void report(const reception *to, ssize_t result, const uv_buf_t *buf, const void *sender,
                   unsigned flags) {
  GY_DISPATCH(GY_CALL_UDP_RECV, to->handle, to->recv_cb, to->handle, result, buf, sender, flags);
}

// Returns 0, having had the buffer back, if there is no point in going on.
static int report_nothing(const reception *to, int error, unsigned flags) {
  report(to, error == UV_EAGAIN ? 0 : error, &to->buf, NULL, flags);
  return 0;
}

static bool begin(reception *to, uv_udp_t *handle) {
  if (!is_receiving(handle))
    return false;
  *to = (reception){handle, handle->recv_cb, {0}};
  GY_DISPATCH(GY_CALL_ALLOC, handle, handle->alloc_cb, (uv_handle_t *)handle, DATAGRAM_BYTES,
              &to->buf);
  if (to->buf.base == NULL || to->buf.len == 0)
    return report_nothing(to, UV_ENOBUFS, 0);
  return is_receiving(handle) || report_nothing(to, UV_EAGAIN, 0);
}

static struct msghdr message_for(uv_buf_t *buf, struct sockaddr_storage *sender) {
  sender->ss_family = AF_UNSPEC;
  return (struct msghdr){.msg_name = sender,
                         .msg_namelen = sizeof *sender,
                         .msg_iov = (struct iovec *)buf,
                         .msg_iovlen = 1};
}

static unsigned flags_of(const struct msghdr *message) {
  return message->msg_flags & MSG_TRUNC ? UV_UDP_PARTIAL : 0;
}

// This and the next return the number of datagrams received.
static int receive_one(reception *to) {
  struct sockaddr_storage sender = {0};
  struct msghdr message = message_for(&to->buf, &sender);
  ssize_t result = GY_RETRY(recvmsg(to->handle->io_watcher.fd, &message, 0));
  if (result < 0)
    return report_nothing(to, result, 0);
  report(to, result, &to->buf, &sender, flags_of(&message));
  return 1;
}

static int receive_many(reception *to) {
  struct sockaddr_storage senders[DATAGRAMS_PER_CALL];
  struct mmsghdr messages[DATAGRAMS_PER_CALL];
  uv_buf_t chunks[DATAGRAMS_PER_CALL];
  unsigned room = MIN(to->buf.len / DATAGRAM_BYTES, DATAGRAMS_PER_CALL);
  if (room == 0)
    return report_nothing(to, UV_EINVAL, 0);
  for (size_t i = 0; i < room; i++) {
    chunks[i] = (uv_buf_t){to->buf.base + i * DATAGRAM_BYTES, DATAGRAM_BYTES};
    messages[i].msg_hdr = message_for(&chunks[i], &senders[i]);
  }
  int count = GY_RETRY(recvmmsg(to->handle->io_watcher.fd, messages, room, 0, NULL));
  if (count <= 0)
    return report_nothing(to, count, 0);
  for (int i = 0; i < count && to->handle->recv_cb != NULL; i++)
    report(to, messages[i].msg_len, &chunks[i], &senders[i],
           UV_UDP_MMSG_CHUNK | flags_of(&messages[i].msg_hdr));
  if (to->handle->recv_cb != NULL)
    report(to, 0, &to->buf, NULL, UV_UDP_MMSG_FREE);
  return count;
}

void gy_udp_receive(uv_udp_t *handle) {
  reception to;
  for (int total = 0, count = 1; count > 0 && total < DATAGRAMS_PER_EVENT && begin(&to, handle);
       total += count)
    count = uv_udp_using_recvmmsg(handle) ? receive_many(&to) : receive_one(&to);
}

static bool receive_error(reception *to) {
  _Alignas(struct cmsghdr) char control[256];
  struct sockaddr_storage destination;
  struct msghdr message = message_for(&to->buf, &destination);
  message.msg_control = control;
  message.msg_controllen = sizeof control;
  ssize_t result = GY_RETRY(recvmsg(to->handle->io_watcher.fd, &message, MSG_ERRQUEUE));
  if (result < 0)
    return report_nothing(to, result, UV_UDP_LINUX_RECVERR);
  for (struct cmsghdr *part = CMSG_FIRSTHDR(&message); part; part = CMSG_NXTHDR(&message, part)) {
    if ((part->cmsg_level == IPPROTO_IP && part->cmsg_type == IP_RECVERR) ||
        (part->cmsg_level == IPPROTO_IPV6 && part->cmsg_type == IPV6_RECVERR)) {
      struct sock_extended_err *error = (struct sock_extended_err *)CMSG_DATA(part);
      report(to, -(ssize_t)error->ee_errno, &to->buf, SO_EE_OFFENDER(error), UV_UDP_LINUX_RECVERR);
      return true;
    }
  }
  return report_nothing(to, UV_EAGAIN, UV_UDP_LINUX_RECVERR);
}

void gy_udp_receive_errors(uv_udp_t *handle) {
  reception to;
  for (int total = 0; total < DATAGRAMS_PER_EVENT && begin(&to, handle) && receive_error(&to);)
    total++;
}

void gy_udp_fail_receive(uv_udp_t *handle, int error) {
  reception to = {handle, handle->recv_cb, {0}};
  uv_udp_recv_stop(handle);
  if (to.recv_cb != NULL)
    report_nothing(&to, error, 0);
}

int uv_udp_recv_start(uv_udp_t *handle, uv_alloc_cb alloc_cb, uv_udp_recv_cb recv_cb) {
  if (handle->type != UV_UDP || alloc_cb == NULL || recv_cb == NULL || gy_handle_is_closing(handle))
    return UV_EINVAL;
  if (handle->recv_cb != NULL)
    return UV_EALREADY;
  int error = gy_udp_need_socket(handle, AF_INET, 0);
  if (error != 0)
    return error;
  handle->alloc_cb = alloc_cb;
  handle->recv_cb = recv_cb;
  gy_watcher_start(handle->loop, &handle->io_watcher, GY_READABLE);
  gy_udp_update_activity(handle);
  return 0;
}

int uv_udp_recv_stop(uv_udp_t *handle) {
  if (handle->type != UV_UDP)
    return UV_EINVAL;
  handle->alloc_cb = NULL;
  handle->recv_cb = NULL;
  gy_watcher_stop(handle->loop, &handle->io_watcher, GY_READABLE);
  gy_udp_update_activity(handle);
  return 0;
}

int uv_udp_using_recvmmsg(const uv_udp_t *handle) {
  return (handle->flags & GY_UDP_RECEIVES_MANY) != 0;
}
