// The first datagram of a turn is sent at once. Those that follow it go together, as in libuv.
#include <limits.h>
#include <sys/un.h>

#include "base/bufs.h"
#include "base/error.h"
#include "base/list.h"
#include "loop/dispatch.h"
#include "loop/watcher.h"
#include "net/socket.h"
#include "net/udp/udp.h"

enum {
  DATAGRAMS_PER_CALL = 32
};

static socklen_t address_size(const struct sockaddr *address) {
  return address->sa_family == AF_UNIX ? sizeof(struct sockaddr_un) : gy_ip_address_size(address);
}

static struct msghdr message_for(const uv_buf_t *bufs, unsigned count, const void *address) {
  socklen_t size = address != NULL ? address_size(address) : 0;
  return (struct msghdr){.msg_name = size > 0 ? (void *)address : NULL,
                         .msg_namelen = size,
                         .msg_iov = (struct iovec *)bufs,
                         .msg_iovlen = count};
}

// Returns how many went, or the error of the first.
static int transmit(const uv_udp_t *handle, struct mmsghdr *messages, unsigned count) {
  int result = GY_RETRY(sendmmsg(handle->io_watcher.fd, messages, count, 0));
  return result == UV_ENOBUFS ? UV_EAGAIN : result;
}

static void finish_first(uv_udp_t *handle, int status) {
  gy_list *link = gy_list_shift(&handle->unsent);
  GY_OWNER(link, uv_udp_send_t, link)->status = status;
  gy_list_append(&handle->finished, link);
}

static void send_unsent(uv_udp_t *handle) {
  while (!gy_list_is_empty(&handle->unsent)) {
    struct mmsghdr messages[DATAGRAMS_PER_CALL];
    unsigned count = 0;
    for (gy_list *link = handle->unsent.next; link != &handle->unsent && count < DATAGRAMS_PER_CALL;
         link = link->next) {
      uv_udp_send_t *req = GY_OWNER(link, uv_udp_send_t, link);
      messages[count++].msg_hdr = message_for(req->bufs, req->nbufs, &req->address);
    }
    int result = transmit(handle, messages, count);
    if (result == UV_EAGAIN) {
      gy_watcher_start(handle->loop, &handle->io_watcher, GY_WRITABLE);
      return;
    }
    for (int i = 0; i < MAX(result, 1); i++)
      finish_first(handle, MIN(result, 0));
  }
  gy_watcher_stop(handle->loop, &handle->io_watcher, GY_WRITABLE);
}

static void call_back(uv_udp_t *handle) {
  handle->flags |= GY_UDP_CALLING_BACK;
  for (gy_list *link; (link = gy_list_shift(&handle->finished)) != NULL;) {
    uv_udp_send_t *req = GY_OWNER(link, uv_udp_send_t, link);
    handle->send_queue_size -= req->length;
    handle->send_queue_count--;
    if (req->bufs != req->inline_bufs)
      gy_free(req->bufs);
    req->bufs = NULL;
    gy_request_end(handle->loop);
    if (req->cb != NULL)
      GY_DISPATCH(GY_CALL_UDP_SEND, req, req->cb, req, req->status);
  }
  handle->flags &= ~GY_UDP_CALLING_BACK;
  gy_udp_update_activity(handle);
}

void gy_udp_send(uv_udp_t *handle) {
  send_unsent(handle);
  call_back(handle);
}

void gy_udp_abort_sends(uv_udp_t *handle, int error) {
  while (!gy_list_is_empty(&handle->unsent))
    finish_first(handle, error);
  call_back(handle);
}

static int check_send(const uv_udp_t *handle, const uv_buf_t *bufs, unsigned nbufs,
                      const struct sockaddr *address) {
  if (handle->type != UV_UDP || !gy_bufs_are_writable(bufs, nbufs))
    return UV_EINVAL;
  bool is_connected = handle->flags & GY_UDP_CONNECTED;
  if (is_connected == (address != NULL))
    return is_connected ? UV_EISCONN : UV_EDESTADDRREQ;
  if (address != NULL && address_size(address) == 0)
    return UV_EINVAL;
  return gy_handle_is_closing(handle) ? UV_EBADF : 0;
}

int uv_udp_send(uv_udp_send_t *req, uv_udp_t *handle, const uv_buf_t bufs[], unsigned int nbufs,
                const struct sockaddr *addr, uv_udp_send_cb send_cb) {
  int error = check_send(handle, bufs, nbufs, addr);
  if (error == 0 && addr != NULL)
    error = gy_udp_need_socket(handle, addr->sa_family, 0);
  if (error != 0)
    return error;
  req->bufs = gy_bufs_copy(bufs, nbufs, req->inline_bufs);
  if (req->bufs == NULL)
    return UV_ENOMEM;
  req->nbufs = nbufs;
  req->length = gy_bufs_length(bufs, nbufs);
  req->handle = handle;
  req->cb = send_cb;
  req->address.ss_family = AF_UNSPEC;
  if (addr != NULL)
    memcpy(&req->address, addr, address_size(addr));
  gy_request_begin(handle->loop, req, UV_UDP_SEND);
  gy_list_append(&handle->unsent, &req->link);
  handle->send_queue_size += req->length;
  handle->send_queue_count++;
  gy_udp_update_activity(handle);

  if (handle->flags & GY_UDP_CALLING_BACK) {
    // A callback that always sends again must let the loop poll in between.
    gy_watcher_start(handle->loop, &handle->io_watcher, GY_WRITABLE);
  } else if (handle->send_queue_count == 1) {
    send_unsent(handle);
    if (gy_list_is_empty(&handle->unsent))
      gy_watcher_defer(handle->loop, &handle->io_watcher);
  }
  return 0;
}

int uv_udp_try_send(uv_udp_t *handle, const uv_buf_t bufs[], unsigned int nbufs,
                    const struct sockaddr *addr) {
  int error = check_send(handle, bufs, nbufs, addr);
  if (error == 0 && handle->send_queue_count > 0)
    error = UV_EAGAIN;
  if (error == 0 && addr != NULL)
    error = gy_udp_need_socket(handle, addr->sa_family, 0);
  if (error != 0)
    return error;
  struct mmsghdr message = {.msg_hdr = message_for(bufs, nbufs, addr)};
  int result = transmit(handle, &message, 1);
  return result < 0 ? result : (int)message.msg_len;
}

int uv_udp_try_send2(uv_udp_t *handle, unsigned int count, uv_buf_t *bufs[], unsigned int nbufs[],
                     struct sockaddr *addrs[], unsigned int flags) {
  if (count == 0 || count > INT_MAX || flags != 0 || handle->io_watcher.fd < 0)
    return UV_EINVAL;
  for (unsigned i = 0; i < count; i++) {
    if (!gy_bufs_are_writable(bufs[i], nbufs[i]))
      return UV_EINVAL;
  }
  if (handle->send_queue_count > 0)
    return UV_EAGAIN;
  unsigned sent = 0;
  while (sent < count) {
    struct mmsghdr messages[DATAGRAMS_PER_CALL];
    unsigned batch = MIN(count - sent, DATAGRAMS_PER_CALL);
    for (unsigned i = 0; i < batch; i++)
      messages[i].msg_hdr = message_for(bufs[sent + i], nbufs[sent + i], addrs[sent + i]);
    int result = transmit(handle, messages, batch);
    if (result < 0)
      return sent > 0 ? (int)sent : result;
    sent += result;
  }
  return sent;
}

size_t uv_udp_get_send_queue_size(const uv_udp_t *handle) {
  return handle->send_queue_size;
}

size_t uv_udp_get_send_queue_count(const uv_udp_t *handle) {
  return handle->send_queue_count;
}
