/* The base of objects that wrap a libuv handle. It gives them close([callback]), ref(), unref() and
 * hasRef(). An open handle keeps its object alive; the structure is freed once the handle has
 * closed and the object has been collected.
 *
 *   typedef struct { rt_handle base; uv_udp_t udp; rt_callback on_message; } udp_socket;
 *   static rt_class udp_class = {.name = "UDP", .parent = &rt_handle_class, ...};
 *
 * A constructor calls rt_object_new, then uv_udp_init, and if that succeeded rt_handle_open. */
#ifndef RT_CORE_HANDLE_H
#define RT_CORE_HANDLE_H

#include <quickjs.h>
#include <stdbool.h>
#include <uv.h>

#include "core/callback.h"
#include "core/class.h"

typedef struct rt_handle {
  JSValue object;  /* the receiver for callbacks; valid until the handle has closed */
  uv_handle_t *uv; /* NULL before it opens and after it has closed; uv->data is this structure */
  /* Optional: runs just before uv_close, for a handle that other threads must stop using. */
  void (*on_closing)(struct rt_handle *handle);
  /* Optional: runs once the handle has closed, before close()'s callback. */
  void (*on_closed)(struct rt_handle *handle);
  const char *resource_name; /* optional: what process.getActiveResourcesInfo() calls it */

  rt_callback close_callback; /* private, as are the rest */
  struct rt_handle *next;
  struct rt_handle **link;
} rt_handle;

extern rt_class rt_handle_class;

void rt_handle_open(JSContext *ctx, rt_handle *handle, JSValueConst object, uv_handle_t *uv);

/* Does nothing unless the handle is open. */
void rt_handle_close(rt_handle *handle);

/* Methods check this before touching the libuv handle, and usually answer UV_EBADF. */
static inline bool rt_handle_is_open(const rt_handle *handle) {
  return handle->uv != NULL && !uv_is_closing(handle->uv);
}

/* The first handle that has not finished closing; `next` leads to the others, newest first. */
rt_handle *rt_handle_first(void);

#endif
