// Socket calls that return an error code.
#ifndef GYRE_NET_SOCKET_H
#define GYRE_NET_SOCKET_H

#include <stdbool.h>
#include <uv.h>

// Non-blocking and close-on-exec.
int gy_socket(int family, int type);

int gy_socket_set(int fd, int level, int name, int value);

// The socket's pending error, or 0.
int gy_socket_take_error(int fd);

// Its own address or its peer's. UV_EBADF if fd is -1.
int gy_socket_name(int fd, bool of_peer, struct sockaddr *name, int *length);

// The size of an IP address; 0 for any other family.
socklen_t gy_ip_address_size(const struct sockaddr *address);

#endif
