// The libuv that the program had, where libgyre has been put in its place.
#ifndef GYRE_BASE_VERSION_H
#define GYRE_BASE_VERSION_H

// As uv_version() gives it. Only a take-over changes it, before the program can call us.
extern unsigned gy_replaced_version;

#endif
