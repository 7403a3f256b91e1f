/* libgyre's main header. Its API and ABI are those of libuv 1.52; see gyre.h for the additions. */
#ifndef UV_H
#define UV_H

#include "uv/address.h"
#include "uv/allocator.h"
#include "uv/async.h"
#include "uv/clock.h"
#include "uv/errno.h"
#include "uv/handle.h"
#include "uv/loop.h"
#include "uv/machine.h"
#include "uv/os.h"
#include "uv/phase.h"
#include "uv/pipe.h"
#include "uv/poll.h"
#include "uv/request.h"
#include "uv/stream.h"
#include "uv/tcp.h"
#include "uv/text.h"
#include "uv/thread.h"
#include "uv/timer.h"
#include "uv/version.h"
#include "uv/work.h"

#endif
