#ifndef RT_BIND_UDP_UDP_H
#define RT_BIND_UDP_UDP_H

#include <quickjs.h>

/* A UdpHandle with no descriptor yet. */
JSValue rt_udp_new(JSContext *ctx);

#endif
