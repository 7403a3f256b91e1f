// What the parts of the UDP handle share.
#ifndef GYRE_NET_UDP_H
#define GYRE_NET_UDP_H

#include "loop/handle.h"

enum {
  GY_UDP_CONNECTED = GY_HANDLE_FIRST_OWN_FLAG,
  GY_UDP_IPV6 = GY_HANDLE_FIRST_OWN_FLAG << 1,
  GY_UDP_RECEIVES_MANY = GY_HANDLE_FIRST_OWN_FLAG << 2,
  GY_UDP_CALLING_BACK = GY_HANDLE_FIRST_OWN_FLAG << 3,
};

// Binds a handle that has no socket yet to any address and port.
int gy_udp_need_socket(uv_udp_t *handle, int family, unsigned bind_flags);

void gy_udp_receive(uv_udp_t *handle);
void gy_udp_receive_errors(uv_udp_t *handle);
void gy_udp_fail_receive(uv_udp_t *handle, int error);

// Sends what it can, and calls back the finished requests.
void gy_udp_send(uv_udp_t *handle);
// Calls back every request; those unsent get `error`.
void gy_udp_abort_sends(uv_udp_t *handle, int error);

// A handle is active while it receives or has requests.
void gy_udp_update_activity(uv_udp_t *handle);

#endif
