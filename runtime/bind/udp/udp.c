#include "bind/udp/udp.h"

#include "bind/ip/address.h"
#include "core/heap.h"
#include "core/runtime.h"

enum {
  SENT = 0,
  QUEUED = 1
};

typedef struct {
  rt_handle base;
  uv_udp_t udp;
  rt_callback on_message;
} udp_socket;

typedef struct {
  rt_request base;
  uv_udp_send_t send;
} send_request;

static rt_class udp_class;

/* Every datagram is copied before the next is read. */
static _Thread_local char *shared_buffer;

enum {
  SHARED_BYTES = 64 * 1024
};

static JSValue construct(JSContext *ctx, JSValueConst new_target, int argc, JSValueConst *argv) {
  udp_socket *socket;
  JSValue object = rt_object_new(ctx, &udp_class, new_target, &socket);
  if (JS_IsException(object))
    return object;
  int status = uv_udp_init(rt_loop(), &socket->udp);
  if (status < 0) {
    JS_FreeValue(ctx, object);
    return rt_throw_uv(ctx, status, "socket");
  }
  rt_handle_open(ctx, &socket->base, object, (uv_handle_t *)&socket->udp);
  socket->base.resource_name = "UDPWrap";
  return object;
}

JSValue rt_udp_new(JSContext *ctx) {
  /* The class is complete once the binding has been loaded. */
  JSValue exports = rt_require(ctx, "runtime/bind/udp");
  if (JS_IsException(exports))
    return exports;
  JS_FreeValue(ctx, exports);
  return construct(ctx, JS_UNDEFINED, 0, NULL);
}

static JSValue udp_bind(JSContext *ctx, udp_socket *socket, JSValueConst *argv) {
  rt_address address;
  uint32_t flags;
  int status;
  if (rt_to_address(ctx, argv[0], argv[1], &address, &status) < 0 ||
      rt_to_uint32(ctx, argv[2], &flags) < 0) {
    return JS_EXCEPTION;
  }
  return JS_NewInt32(ctx, status < 0 ? status : uv_udp_bind(&socket->udp, &address.any, flags));
}

static JSValue udp_connect(JSContext *ctx, udp_socket *socket, JSValueConst *argv) {
  rt_address address;
  int status;
  if (rt_to_address(ctx, argv[0], argv[1], &address, &status) < 0)
    return JS_EXCEPTION;
  return JS_NewInt32(ctx, status < 0 ? status : uv_udp_connect(&socket->udp, &address.any));
}

static JSValue udp_disconnect(JSContext *ctx, udp_socket *socket, JSValueConst *argv) {
  return JS_NewInt32(ctx, uv_udp_connect(&socket->udp, NULL));
}

static JSValue describe_end(JSContext *ctx, udp_socket *socket,
                            int (*query)(const uv_udp_t *, struct sockaddr *, int *)) {
  rt_address address;
  int length = sizeof address;
  int status = query(&socket->udp, &address.any, &length);
  return status < 0 ? JS_NewInt32(ctx, status) : rt_address_object(ctx, &address.any);
}

static JSValue local_address(JSContext *ctx, udp_socket *socket, JSValueConst *argv) {
  return describe_end(ctx, socket, uv_udp_getsockname);
}

static JSValue peer_address(JSContext *ctx, udp_socket *socket, JSValueConst *argv) {
  return describe_end(ctx, socket, uv_udp_getpeername);
}

static void lend_buffer(uv_handle_t *handle, size_t suggested, uv_buf_t *buffer) {
  if (shared_buffer == NULL)
    shared_buffer = rt_must_realloc(NULL, SHARED_BYTES);
  *buffer = uv_buf_init(shared_buffer, SHARED_BYTES);
}

static void deliver(uv_udp_t *udp, ssize_t count, const uv_buf_t *buffer,
                    const struct sockaddr *sender, unsigned flags) {
  if (count >= 0 && sender == NULL)
    return;
  JSContext *ctx = rt_context();
  udp_socket *socket = udp->data;
  JSValue argv[] = {
      count < 0 ? JS_NewInt64(ctx, count) : rt_buffer_copy(ctx, buffer->base, (size_t)count),
      count < 0 ? JS_UNDEFINED : rt_address_object(ctx, sender),
  };
  rt_enter(&socket->on_message, socket->base.object, RT_COUNT(argv), argv);
}

static JSValue udp_receive(JSContext *ctx, udp_socket *socket, JSValueConst *argv) {
  if (rt_callback_set(ctx, &socket->on_message, argv[0]) < 0)
    return JS_EXCEPTION;
  return JS_NewInt32(ctx, uv_udp_recv_start(&socket->udp, lend_buffer, deliver));
}

static void after_send(uv_udp_send_t *send, int status) {
  JSValue result = JS_NewInt32(rt_context(), status);
  rt_request_complete(send->data, 1, &result);
}

static JSValue queue_datagram(JSContext *ctx, udp_socket *socket, JSValueConst message,
                              const struct sockaddr *to, JSValueConst callback) {
  send_request *request = rt_request_new(ctx, sizeof *request, callback);
  if (request == NULL)
    return JS_EXCEPTION;
  rt_bytes bytes;
  if (rt_request_hold(ctx, &request->base, message, &bytes) < 0) {
    rt_request_free(&request->base);
    return JS_EXCEPTION;
  }
  uv_buf_t buffer = {.base = (char *)bytes.data, .len = bytes.length};
  request->send.data = request;
  int status = uv_udp_send(&request->send, &socket->udp, &buffer, 1, to, after_send);
  if (status < 0)
    rt_request_free(&request->base);
  return JS_NewInt32(ctx, status < 0 ? status : QUEUED);
}

static JSValue udp_send(JSContext *ctx, udp_socket *socket, JSValueConst *argv) {
  rt_address address;
  rt_bytes bytes;
  const struct sockaddr *to = JS_IsUndefined(argv[1]) ? NULL : &address.any;
  int status = 0;
  if ((to != NULL && rt_to_address(ctx, argv[1], argv[2], &address, &status) < 0) ||
      rt_to_bytes(ctx, argv[0], &bytes) < 0) {
    return JS_EXCEPTION;
  }
  uv_buf_t buffer = {.base = (char *)bytes.data, .len = bytes.length};
  if (status == 0)
    status = uv_udp_try_send(&socket->udp, &buffer, 1, to);
  if (status == UV_EAGAIN)
    return queue_datagram(ctx, socket, argv[0], to, argv[3]);
  return JS_NewInt32(ctx, status < 0 ? status : SENT);
}

static JSValue send_queue(JSContext *ctx, udp_socket *socket, JSValueConst *argv) {
  int64_t bytes = (int64_t)uv_udp_get_send_queue_size(&socket->udp);
  int64_t datagrams = (int64_t)uv_udp_get_send_queue_count(&socket->udp);
  JSValue pair = JS_NewArray(ctx);
  return rt_unless_failed(ctx, pair,
                          rt_set_index(ctx, pair, 0, JS_NewInt64(ctx, bytes)) ||
                              rt_set_index(ctx, pair, 1, JS_NewInt64(ctx, datagrams)));
}

static JSValue set_interface(JSContext *ctx, udp_socket *socket, JSValueConst *argv) {
  const char *address = rt_to_cstring(ctx, argv[0]);
  if (address == NULL)
    return JS_EXCEPTION;
  int status = uv_udp_set_multicast_interface(&socket->udp, address);
  JS_FreeCString(ctx, address);
  return JS_NewInt32(ctx, status);
}

static JSValue set_membership(JSContext *ctx, udp_socket *socket, JSValueConst *argv) {
  enum {
    GROUP,
    LOCAL,
    SOURCE,
    ADDRESS_COUNT
  };
  const char *addresses[ADDRESS_COUNT] = {NULL};
  bool threw = false;
  for (int i = 0; i < ADDRESS_COUNT && !threw; i++) {
    if (i != GROUP && JS_IsUndefined(argv[1 + i]))
      continue;
    addresses[i] = rt_to_cstring(ctx, argv[1 + i]);
    threw = addresses[i] == NULL;
  }
  uv_membership change = JS_ToBool(ctx, argv[0]) ? UV_JOIN_GROUP : UV_LEAVE_GROUP;
  int status = 0;
  if (!threw && addresses[SOURCE] == NULL) {
    status = uv_udp_set_membership(&socket->udp, addresses[GROUP], addresses[LOCAL], change);
  } else if (!threw) {
    status = uv_udp_set_source_membership(&socket->udp, addresses[GROUP], addresses[LOCAL],
                                          addresses[SOURCE], change);
  }
  for (int i = 0; i < ADDRESS_COUNT; i++)
    JS_FreeCString(ctx, addresses[i]);
  return threw ? JS_EXCEPTION : JS_NewInt32(ctx, status);
}

static JSValue buffer_size(JSContext *ctx, udp_socket *socket, JSValueConst *argv) {
  int32_t bytes;
  if (rt_to_int32(ctx, argv[1], &bytes) < 0)
    return JS_EXCEPTION;
  int status = JS_ToBool(ctx, argv[0]) ? uv_recv_buffer_size(socket->base.uv, &bytes)
                                       : uv_send_buffer_size(socket->base.uv, &bytes);
  return JS_NewInt32(ctx, status < 0 ? status : bytes);
}

/* A method is either a libuv function of one integer, or has code of its own. */
static const struct {
  const char *name;
  int (*with_integer)(uv_udp_t *udp, int value);
  JSValue (*call)(JSContext *ctx, udp_socket *socket, JSValueConst *argv);
} methods[] = {
    {"open", .with_integer = uv_udp_open},
    {"setBroadcast", .with_integer = uv_udp_set_broadcast},
    {"setTTL", .with_integer = uv_udp_set_ttl},
    {"setMulticastTTL", .with_integer = uv_udp_set_multicast_ttl},
    {"setMulticastLoopback", .with_integer = uv_udp_set_multicast_loop},
    {"bind", .call = udp_bind},
    {"connect", .call = udp_connect},
    {"disconnect", .call = udp_disconnect},
    {"getsockname", .call = local_address},
    {"getpeername", .call = peer_address},
    {"receive", .call = udp_receive},
    {"send", .call = udp_send},
    {"sendQueue", .call = send_queue},
    {"setMulticastInterface", .call = set_interface},
    {"setMembership", .call = set_membership},
    {"bufferSize", .call = buffer_size},
};

enum {
  MOST_ARGUMENTS = 4
};

static JSValue call_method(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv,
                           int index) {
  udp_socket *socket = rt_unwrap(ctx, self, &udp_class);
  if (socket == NULL)
    return JS_EXCEPTION;
  if (!rt_handle_is_open(&socket->base))
    return JS_NewInt32(ctx, UV_EBADF);
  if (methods[index].call != NULL)
    return methods[index].call(ctx, socket, argv);
  int32_t value;
  if (rt_to_int32(ctx, argv[0], &value) < 0)
    return JS_EXCEPTION;
  return JS_NewInt32(ctx, methods[index].with_integer(&socket->udp, value));
}

static void mark(JSRuntime *engine, void *self, JS_MarkFunc *mark_value) {
  rt_callback_mark(engine, &((udp_socket *)self)->on_message, mark_value);
}

static void finalize(JSRuntime *engine, void *self) {
  rt_callback_clear(&((udp_socket *)self)->on_message);
}

static JSCFunctionListEntry members[RT_COUNT(methods)];

static rt_class udp_class = {
    .name = "UdpHandle",
    .parent = &rt_handle_class,
    .size = sizeof(udp_socket),
    .construct = construct,
    .methods = members,
    .method_count = RT_COUNT(members),
    .mark = mark,
    .finalize = finalize,
};

static const JSCFunctionListEntry constants[] = {
    JS_PROP_INT32_DEF("UV_UDP_IPV6ONLY", UV_UDP_IPV6ONLY, JS_PROP_ENUMERABLE),
    JS_PROP_INT32_DEF("UV_UDP_REUSEADDR", UV_UDP_REUSEADDR, JS_PROP_ENUMERABLE),
    JS_PROP_INT32_DEF("UV_UDP_REUSEPORT", UV_UDP_REUSEPORT, JS_PROP_ENUMERABLE),
};

static void list_members(void) {
  for (int i = 0; i < RT_COUNT(methods); i++) {
    members[i] =
        (JSCFunctionListEntry)JS_CFUNC_MAGIC_DEF(methods[i].name, MOST_ARGUMENTS, call_method, i);
  }
}

int rt_bind_udp(JSContext *ctx, JSValue exports) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, list_members);
  if (rt_class_export(ctx, exports, &udp_class) < 0)
    return -1;
  return RT_EXPORT(ctx, exports, constants);
}
