/* What only a terminal has. */
#include "core/terminal.h"
#include "bind/stream/private.h"

JSValue rt_stream_set_raw_mode(JSContext *ctx, rt_stream_t *stream, JSValueConst *argv) {
  if (stream->kind != STREAM_TTY)
    return JS_NewInt32(ctx, UV_ENOTTY);
  rt_guard_terminal();
  uv_tty_mode_t mode = JS_ToBool(ctx, argv[0]) ? UV_TTY_MODE_RAW : UV_TTY_MODE_NORMAL;
  return JS_NewInt32(ctx, uv_tty_set_mode(&stream->uv.tty, mode));
}

JSValue rt_stream_window_size(JSContext *ctx, rt_stream_t *stream, JSValueConst *argv) {
  if (stream->kind != STREAM_TTY)
    return JS_NewInt32(ctx, UV_ENOTTY);
  int columns;
  int rows;
  int status = uv_tty_get_winsize(&stream->uv.tty, &columns, &rows);
  if (status < 0)
    return JS_NewInt32(ctx, status);
  JSValue size = JS_NewArray(ctx);
  return rt_unless_failed(ctx, size,
                          rt_set_index(ctx, size, 0, JS_NewInt32(ctx, columns)) ||
                              rt_set_index(ctx, size, 1, JS_NewInt32(ctx, rows)));
}
