/* The base of one-shot operations: libuv requests, and jobs for the thread pool.
 *
 *   typedef struct { rt_request base; uv_write_t write; } write_request; */
#ifndef RT_CORE_REQUEST_H
#define RT_CORE_REQUEST_H

#include <quickjs.h>
#include <uv.h>

#include "core/bytes.h"
#include "core/callback.h"

typedef struct rt_request {
  rt_callback callback;
  JSValue receiver;          /* owned; `this` for the callback, undefined unless set */
  const char *resource_name; /* optional: what process.getActiveResourcesInfo() calls it */

  struct rt_held *held; /* private, as are the rest */
  struct rt_request *next;
  struct rt_request **link;
} rt_request;

/* Allocates `size` zeroed bytes that start with an rt_request, and captures the async context.
 * `callback` is a function, or undefined for none. */
void *rt_request_new(JSContext *ctx, size_t size, JSValueConst callback);

/* The bytes of a view, or of a string as UTF-8, valid on any thread until the request ends. */
int rt_request_hold(JSContext *ctx, rt_request *request, JSValueConst value, rt_bytes *bytes);

/* Frees the request, then passes `argv`, which it TAKES, to its callback through rt_enter. */
void rt_request_complete(rt_request *request, int argc, JSValue *argv);

/* Frees a request without calling back, as when it could not be started. */
void rt_request_free(rt_request *request);

/* The first request in flight; `next` leads to the others, newest first. */
rt_request *rt_request_first(void);

/* Work for the pool. Allocate it with rt_request_new, as the start of a larger structure. */
typedef struct rt_job {
  rt_request request;
  /* On a pool thread: must not touch the engine, js_malloc included. */
  void (*run)(struct rt_job *job);
  /* On the loop's thread: releases what the job owns and returns its result, or throws. The
   * callback receives (null, result) or (error). */
  JSValue (*finish)(JSContext *ctx, struct rt_job *job);
  uv_work_t work; /* private */
} rt_job;

/* Queues the job or, if `callback` is undefined, runs both halves now and returns what `finish`
 * did. Either way the job is freed after `finish`. */
JSValue rt_job_run(JSContext *ctx, rt_job *job, JSValueConst callback);

#endif
