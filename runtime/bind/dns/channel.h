#ifndef RT_BIND_DNS_CHANNEL_H
#define RT_BIND_DNS_CHANNEL_H

#include "core/runtime.h"

extern rt_class dns_channel_class;

#endif
