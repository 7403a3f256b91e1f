#include <assert.h>

#include "core/link.h"
#include "core/runtime.h"

typedef struct rt_held {
  struct rt_held *next;
  rt_pin pin;
  rt_text text;
} rt_held;

static _Thread_local rt_request *requests;

rt_request *rt_request_first(void) {
  return requests;
}

void *rt_request_new(JSContext *ctx, size_t size, JSValueConst callback) {
  assert(size >= sizeof(rt_request));
  rt_request *request = js_mallocz(ctx, size);
  if (request == NULL)
    return NULL;
  if (!JS_IsUndefined(callback) && rt_callback_set(ctx, &request->callback, callback) < 0) {
    js_free(ctx, request);
    return NULL;
  }
  request->receiver = JS_UNDEFINED;
  RT_LINK(&requests, request);
  return request;
}

int rt_request_hold(JSContext *ctx, rt_request *request, JSValueConst value, rt_bytes *bytes) {
  rt_held *held = js_mallocz(ctx, sizeof *held);
  if (held == NULL)
    return -1;
  held->next = request->held;
  request->held = held;
  if (!JS_IsString(value))
    return rt_pin_bytes(ctx, &held->pin, value, bytes);
  if (rt_to_utf8(ctx, value, &held->text) < 0)
    return -1;
  *bytes = (rt_bytes){(uint8_t *)held->text.data, held->text.length};
  return 0;
}

void rt_request_free(rt_request *request) {
  JSContext *ctx = rt_context();
  RT_UNLINK(request);
  while (request->held != NULL) {
    rt_held *held = request->held;
    request->held = held->next;
    rt_unpin(&held->pin);
    rt_text_free(ctx, &held->text);
    js_free(ctx, held);
  }
  rt_callback_clear(&request->callback);
  JS_FreeValue(ctx, request->receiver);
  js_free(ctx, request);
}

void rt_request_complete(rt_request *request, int argc, JSValue *argv) {
  rt_callback callback = request->callback;
  JSValue receiver = request->receiver;
  request->callback = (rt_callback){0};
  request->receiver = JS_UNDEFINED;
  rt_request_free(request);
  rt_enter(&callback, receiver, argc, argv);
  rt_callback_clear(&callback);
  JS_FreeValue(rt_context(), receiver);
}

static void run_job(uv_work_t *work) {
  rt_job *job = work->data;
  job->run(job);
}

static void finish_job(uv_work_t *work, int status) {
  rt_job *job = work->data;
  JSValue result = job->finish(rt_context(), job);
  if (JS_IsException(result)) {
    rt_request_complete(&job->request, 1, (JSValue[]){JS_GetException(rt_context())});
  } else {
    rt_request_complete(&job->request, 2, (JSValue[]){JS_NULL, result});
  }
}

JSValue rt_job_run(JSContext *ctx, rt_job *job, JSValueConst callback) {
  if (!JS_IsUndefined(callback)) {
    job->work.data = job;
    int status = uv_queue_work(rt_loop(), &job->work, run_job, finish_job);
    assert(status == 0);
    return JS_UNDEFINED;
  }
  job->run(job);
  JSValue result = job->finish(ctx, job);
  rt_request_free(&job->request);
  return result;
}
