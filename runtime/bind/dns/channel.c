/* The Channel class: c-ares sends queries and retries them, and the loop watches its sockets. */
#include "bind/dns/channel.h"

#include <ares.h>
#include <stdlib.h>
#include <string.h>

#include "bind/ip/address.h"

enum {
  CLASS_INTERNET = 1,
  DNS_PORT = 53
};

typedef struct socket_watcher {
  uv_poll_t poll;
  struct dns_channel *channel;
  ares_socket_t fd;
  struct socket_watcher *next;
} socket_watcher;

typedef struct dns_channel {
  ares_channel ares;
  JSValue object; /* not owned */
  socket_watcher *watchers;
} dns_channel;

static void process(uv_poll_t *poll, int status, int events) {
  socket_watcher *watcher = poll->data;
  /* c-ares learns of an error by trying the socket. */
  if (status < 0)
    events = UV_READABLE | UV_WRITABLE;
  JSValue object = JS_DupValue(rt_context(), watcher->channel->object);
  rt_scope_open();
  ares_process_fd(watcher->channel->ares, events & UV_READABLE ? watcher->fd : ARES_SOCKET_BAD,
                  events & UV_WRITABLE ? watcher->fd : ARES_SOCKET_BAD);
  rt_scope_close(false);
  JS_FreeValue(rt_context(), object);
}

static void free_watcher(uv_handle_t *handle) {
  free(handle->data);
}

/* A socket that cannot be watched makes its queries time out. */
static socket_watcher *new_watcher(dns_channel *channel, ares_socket_t fd) {
  socket_watcher *watcher = malloc(sizeof *watcher);
  if (watcher == NULL || uv_poll_init(rt_loop(), &watcher->poll, fd) < 0) {
    free(watcher);
    return NULL;
  }
  watcher->poll.data = watcher;
  watcher->channel = channel;
  watcher->fd = fd;
  watcher->next = NULL;
  return watcher;
}

static void watch(void *data, ares_socket_t fd, int readable, int writable) {
  socket_watcher **link = &((dns_channel *)data)->watchers;
  while (*link != NULL && (*link)->fd != fd)
    link = &(*link)->next;
  int events = (readable ? UV_READABLE : 0) | (writable ? UV_WRITABLE : 0);
  if (*link == NULL && events != 0)
    *link = new_watcher(data, fd);
  socket_watcher *watcher = *link;
  if (watcher == NULL)
    return;
  if (events != 0) {
    uv_poll_start(&watcher->poll, events, process);
  } else {
    *link = watcher->next;
    uv_close((uv_handle_t *)&watcher->poll, free_watcher);
  }
}

static const char *code_of(int status) {
#define CODE(name) [ARES_##name] = #name
  static const char *const codes[] = {
      CODE(ENODATA),      CODE(EFORMERR),  CODE(ESERVFAIL),  CODE(ENOTFOUND),  CODE(ENOTIMP),
      CODE(EREFUSED),     CODE(EBADQUERY), CODE(EBADNAME),   CODE(EBADFAMILY), CODE(EBADRESP),
      CODE(ECONNREFUSED), CODE(ETIMEOUT),  CODE(EOF),        CODE(EFILE),      CODE(ENOMEM),
      CODE(EDESTRUCTION), CODE(EBADSTR),   CODE(ECANCELLED),
  };
  return status < RT_COUNT(codes) && codes[status] != NULL ? codes[status] : "EUNKNOWN";
}

static void answered(void *request, int status, int timeouts, unsigned char *answer, int length) {
  /* A request holds its channel, so only the runtime's end destroys one that has queries. */
  if (status == ARES_EDESTRUCTION)
    return;
  JSContext *ctx = rt_context();
  JSValue result = status == ARES_SUCCESS ? rt_buffer_copy(ctx, answer, (size_t)length)
                                          : JS_NewString(ctx, code_of(status));
  rt_request_complete(request, 1, &result);
}

static JSValue query(JSContext *ctx, dns_channel *channel, JSValueConst *argv) {
  int32_t type;
  const char *name = rt_to_int32(ctx, argv[1], &type) < 0 ? NULL : rt_to_cstring(ctx, argv[0]);
  rt_request *request = name != NULL ? rt_request_new(ctx, sizeof *request, argv[2]) : NULL;
  if (request != NULL) {
    request->receiver = JS_DupValue(ctx, channel->object);
    request->resource_name = "QueryReqWrap";
    ares_query(channel->ares, name, CLASS_INTERNET, type, answered, request);
  }
  JS_FreeCString(ctx, name);
  return request != NULL ? JS_UNDEFINED : JS_EXCEPTION;
}

static JSValue expire(JSContext *ctx, dns_channel *channel, JSValueConst *argv) {
  ares_process_fd(channel->ares, ARES_SOCKET_BAD, ARES_SOCKET_BAD);
  struct timeval longest = {.tv_sec = 1};
  struct timeval storage;
  const struct timeval *next = ares_timeout(channel->ares, &longest, &storage);
  return JS_NewInt64(ctx, next->tv_sec * 1000 + next->tv_usec / 1000 + 1);
}

static JSValue cancel(JSContext *ctx, dns_channel *channel, JSValueConst *argv) {
  ares_cancel(channel->ares);
  return JS_UNDEFINED;
}

static JSValue get_servers(JSContext *ctx, dns_channel *channel, JSValueConst *argv) {
  struct ares_addr_port_node *first = NULL;
  ares_get_servers_ports(channel->ares, &first);
  JSValue list = JS_NewArray(ctx);
  bool failed = false;
  uint32_t count = 0;
  for (struct ares_addr_port_node *node = first; node != NULL && !failed; node = node->next) {
    char text[INET6_ADDRSTRLEN] = "";
    uv_inet_ntop(node->family, &node->addr, text, sizeof text);
    JSValue pair = JS_NewArray(ctx);
    failed =
        rt_set_index(ctx, pair, 0, JS_NewString(ctx, text)) ||
        rt_set_index(ctx, pair, 1, JS_NewInt32(ctx, node->udp_port ? node->udp_port : DNS_PORT));
    failed = rt_set_index(ctx, list, count++, rt_unless_failed(ctx, pair, failed));
  }
  ares_free_data(first);
  return rt_unless_failed(ctx, list, failed);
}

static int to_address(JSContext *ctx, JSValueConst host, JSValueConst port, rt_address *address) {
  int status;
  if (rt_to_address(ctx, host, port, address, &status) < 0)
    return -1;
  if (status < 0)
    rt_throw_uv(ctx, status, "inet_pton");
  return status;
}

static int to_server(JSContext *ctx, JSValueConst pair, struct ares_addr_port_node *node) {
  JSValue host = JS_GetPropertyUint32(ctx, pair, 0);
  JSValue port = JS_GetPropertyUint32(ctx, pair, 1);
  rt_address address;
  int status = to_address(ctx, host, port, &address);
  JS_FreeValue(ctx, host);
  JS_FreeValue(ctx, port);
  if (status < 0)
    return -1;
  node->family = address.any.sa_family;
  node->udp_port = node->tcp_port = ntohs(address.v4.sin_port);
  if (node->family == AF_INET)
    node->addr.addr4 = address.v4.sin_addr;
  else
    memcpy(&node->addr.addr6, &address.v6.sin6_addr, sizeof node->addr.addr6);
  return 0;
}

static JSValue set_servers(JSContext *ctx, dns_channel *channel, JSValueConst *argv) {
  uint32_t count;
  if (rt_array_length(ctx, argv[0], &count) < 0)
    return JS_EXCEPTION;
  struct ares_addr_port_node *nodes = js_mallocz(ctx, ((size_t)count + 1) * sizeof *nodes);
  bool failed = nodes == NULL;
  for (uint32_t i = 0; i < count && !failed; i++) {
    JSValue pair = JS_GetPropertyUint32(ctx, argv[0], i);
    failed = to_server(ctx, pair, &nodes[i]) < 0;
    if (i > 0)
      nodes[i - 1].next = &nodes[i];
    JS_FreeValue(ctx, pair);
  }
  int status = failed ? 0 : ares_set_servers_ports(channel->ares, count > 0 ? nodes : NULL);
  js_free(ctx, nodes);
  return failed ? JS_EXCEPTION : JS_NewBool(ctx, status == ARES_SUCCESS);
}

static JSValue set_local_address(JSContext *ctx, dns_channel *channel, JSValueConst *argv) {
  rt_address address;
  if (to_address(ctx, argv[0], JS_NewInt32(ctx, 0), &address) < 0)
    return JS_EXCEPTION;
  if (address.any.sa_family == AF_INET)
    ares_set_local_ip4(channel->ares, ntohl(address.v4.sin_addr.s_addr));
  else
    ares_set_local_ip6(channel->ares, address.v6.sin6_addr.s6_addr);
  return JS_UNDEFINED;
}

static JSValue (*const actions[])(JSContext *, dns_channel *, JSValueConst *) = {
    query, expire, cancel, get_servers, set_servers, set_local_address,
};

static JSValue act(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv, int index) {
  dns_channel *channel = rt_unwrap(ctx, self, &dns_channel_class);
  return channel != NULL ? actions[index](ctx, channel, argv) : JS_EXCEPTION;
}

static JSValue construct(JSContext *ctx, JSValueConst new_target, int argc, JSValueConst *argv) {
  struct ares_options options = {.flags = ARES_FLAG_NOCHECKRESP, .sock_state_cb = watch};
  if (rt_to_int32(ctx, argv[0], &options.timeout) < 0 ||
      rt_to_int32(ctx, argv[1], &options.tries) < 0) {
    return JS_EXCEPTION;
  }
  dns_channel *channel;
  JSValue object = rt_object_new(ctx, &dns_channel_class, new_target, &channel);
  if (JS_IsException(object))
    return object;
  channel->object = object;
  options.sock_state_cb_data = channel;
  int given = ARES_OPT_FLAGS | ARES_OPT_SOCK_STATE_CB | ARES_OPT_TRIES |
              (options.timeout >= 0 ? ARES_OPT_TIMEOUTMS : 0);
  int status = ares_init_options(&channel->ares, &options, given);
  if (status != ARES_SUCCESS)
    rt_throw(ctx, RT_ERROR, code_of(status), "%s", ares_strerror(status));
  return rt_unless_failed(ctx, object, status != ARES_SUCCESS);
}

static void finalize(JSRuntime *engine, void *self) {
  dns_channel *channel = self;
  if (channel->ares != NULL)
    ares_destroy(channel->ares);
}

static const JSCFunctionListEntry methods[] = {
    JS_CFUNC_MAGIC_DEF("query", 3, act, 0),      JS_CFUNC_MAGIC_DEF("expire", 0, act, 1),
    JS_CFUNC_MAGIC_DEF("cancel", 0, act, 2),     JS_CFUNC_MAGIC_DEF("getServers", 0, act, 3),
    JS_CFUNC_MAGIC_DEF("setServers", 1, act, 4), JS_CFUNC_MAGIC_DEF("setLocalAddress", 1, act, 5),
};

rt_class dns_channel_class = {
    .name = "Channel",
    .size = sizeof(dns_channel),
    .construct = construct,
    .construct_length = 2,
    .methods = methods,
    .method_count = RT_COUNT(methods),
    .finalize = finalize,
};
