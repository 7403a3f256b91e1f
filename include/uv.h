/* libgyre's main header. Its API and ABI are those of libuv 1.52; see gyre.h for the additions. */
#ifndef UV_H
#define UV_H

#include "uv/address.h"
#include "uv/allocator.h"
#include "uv/async.h"
#include "uv/clock.h"
#include "uv/errno.h"
#include "uv/fs.h"
#include "uv/fs_watch.h"
#include "uv/handle.h"
#include "uv/lookup.h"
#include "uv/loop.h"
#include "uv/machine.h"
#include "uv/os.h"
#include "uv/phase.h"
#include "uv/pipe.h"
#include "uv/poll.h"
#include "uv/process.h"
#include "uv/request.h"
#include "uv/signal.h"
#include "uv/stream.h"
#include "uv/tcp.h"
#include "uv/text.h"
#include "uv/thread.h"
#include "uv/timer.h"
#include "uv/tty.h"
#include "uv/udp.h"
#include "uv/version.h"
#include "uv/work.h"

/* Room for a handle, or a request, of any type. */
#define GY_MEMBER(upper, lower) uv_##lower##_t lower;
union uv_any_handle {
  UV_HANDLE_TYPE_MAP(GY_MEMBER)
};
union uv_any_req {
  UV_REQ_TYPE_MAP(GY_MEMBER)
};
#undef GY_MEMBER

/* Waits for the thread pool and frees what the library holds. It also runs at exit. */
UV_EXTERN void uv_library_shutdown(void);

#endif
