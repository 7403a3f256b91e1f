// Operations on any kind of descriptor. Each returns 0 or an error code.
#ifndef GYRE_OS_DESCRIPTOR_H
#define GYRE_OS_DESCRIPTOR_H

#include <stdbool.h>

// The descriptor is gone whatever the result. Leaves errno alone.
int gy_close(int fd);

int gy_set_nonblocking(int fd, bool on);
int gy_set_cloexec(int fd, bool on);

#endif
