/* What other bindings may do with a StreamHandle (TCP, pipe or terminal) without passing through
 * JavaScript. Hold the handle's JSValue for as long as you hold its rt_stream_t. */
#ifndef RT_BIND_STREAM_STREAM_H
#define RT_BIND_STREAM_STREAM_H

#include <quickjs.h>
#include <stddef.h>
#include <uv.h>

typedef struct rt_stream rt_stream_t;

/* Takes a stream's incoming bytes in place of its `onread`. Embed it in your own state. The end of
 * input and read errors still go to JavaScript, and readStart() and readStop() still set the pace.
 */
typedef struct rt_stream_reader {
  /* Called straight from the loop, outside any scope. The bytes are borrowed until it returns. */
  void (*on_bytes)(struct rt_stream_reader *reader, const char *bytes, size_t length);
} rt_stream_reader_t;

enum {
  RT_STREAM_WRITTEN = 0,
  RT_STREAM_QUEUED = 1
};

/* Throws a TypeError and returns NULL if `handle` is not a StreamHandle. */
rt_stream_t *rt_stream_from(JSContext *ctx, JSValueConst handle);

/* NULL once the stream is closing. */
uv_stream_t *rt_stream_uv(rt_stream_t *stream);

/* NULL gives the bytes back to `onread`; do that before freeing a reader. Safe in `on_bytes`. */
void rt_stream_set_reader(rt_stream_t *stream, rt_stream_reader_t *reader);

/* Writes `parts` in one system call, behind whatever is queued. What the kernel does not take is
 * copied and queued; the handle's `onflush` is called when the queue is empty or has failed.
 * Returns RT_STREAM_WRITTEN, RT_STREAM_QUEUED or a libuv error. */
int rt_stream_write(rt_stream_t *stream, const uv_buf_t *parts, unsigned count);

/* Bytes accepted for writing that the kernel has not yet taken. */
size_t rt_stream_queued_bytes(const rt_stream_t *stream);

#endif
