// Makes the preloaded library a Node addon too, through which tools/probe/agent adds to the record.
// Node-API is found in the program when the addon is loaded, so these are declared weak.
#include <gyre.h>
#include <stdlib.h>

typedef void *napi_env, *napi_value, *napi_callback_info;
typedef napi_value napi_callback(napi_env env, napi_callback_info info);

#define NODE_API __attribute__((weak, visibility("default"))) int
NODE_API napi_create_double(napi_env, double, napi_value *);
NODE_API napi_create_function(napi_env, const char *, size_t, napi_callback *, void *,
                              napi_value *);
NODE_API napi_get_cb_info(napi_env, napi_callback_info, size_t *, napi_value *, napi_value *,
                          void **);
NODE_API napi_get_value_double(napi_env, napi_value, double *);
NODE_API napi_get_value_string_utf8(napi_env, napi_value, char *, size_t, size_t *);
NODE_API napi_set_named_property(napi_env, napi_value, const char *, napi_value);

enum {
  MAX_ARGUMENTS = 5,
  MAX_TIMERS = 64,
};

// Every function but `text` takes numbers and returns one.
typedef double operation(const double *arguments);

static _Thread_local gyre_text origin;
static _Thread_local gyre_task timers[MAX_TIMERS];
static _Thread_local size_t timer_count;
static _Thread_local double stalled_since_us;

static gyre_task task_of(const double *arguments) {
  return (gyre_task){(gyre_queue)arguments[0], arguments[1], arguments[2], arguments[3]};
}

static gyre_text current_origin(void) {
  return origin;
}

static double attach(const double *arguments) {
  static const gyre_engine engine = {current_origin, NULL};
  gyre_record_engine(&engine);
  return 0;
}

static double wants_detail(const double *arguments) {
  return gyre_record_wants_detail();
}

static double swap_origin(const double *arguments) {
  gyre_text previous = origin;
  origin = arguments[0];
  return previous;
}

static double scheduled(const double *arguments) {
  gyre_task task = task_of(arguments);
  gyre_record_scheduled(&task);
  return 0;
}

static double enter(const double *arguments) {
  gyre_task task = task_of(arguments);
  gyre_record_enter(&task);
  return 0;
}

static double leave(const double *arguments) {
  gyre_record_leave();
  return 0;
}

static double late_timer(const double *arguments) {
  gyre_task task = task_of(arguments);
  gyre_record_late_timer(&task, arguments[4]);
  return 0;
}

static double refill(const double *arguments) {
  gyre_record_refill((gyre_queue)arguments[0]);
  return 0;
}

static double add_timer(const double *arguments) {
  if (timer_count < MAX_TIMERS)
    timers[timer_count] = task_of(arguments);
  return timer_count++;
}

static double publish_timers(const double *arguments) {
  gyre_record_timers(timers, timer_count);
  return timer_count = 0;
}

static double main_busy_us(const double *arguments) {
  gyre_main_thread_state state = gyre_record_watch_main_thread();
  stalled_since_us = state.stalled_since_us;
  return state.busy_us;
}

static double main_stalled_since_us(const double *arguments) {
  return stalled_since_us;
}

static double sample(const double *arguments) {
  gyre_record_main_thread_sample(arguments[0], arguments[1]);
  return 0;
}

static napi_value number(napi_env env, double value) {
  napi_value result = NULL;
  napi_create_double(env, value, &result);
  return result;
}

static napi_value call_with_numbers(napi_env env, napi_callback_info info) {
  size_t count = MAX_ARGUMENTS;
  napi_value values[MAX_ARGUMENTS];
  double arguments[MAX_ARGUMENTS] = {0};
  void *function = NULL;
  napi_get_cb_info(env, info, &count, values, NULL, &function);
  for (size_t i = 0; i < MIN(count, MAX_ARGUMENTS); i++)
    napi_get_value_double(env, values[i], &arguments[i]);
  return number(env, ((operation *)function)(arguments));
}

static napi_value store_text(napi_env env, napi_callback_info info) {
  size_t count = 1, length = 0;
  napi_value value = NULL;
  char text[2048];
  napi_get_cb_info(env, info, &count, &value, NULL, NULL);
  napi_get_value_string_utf8(env, value, text, sizeof text, &length);
  return number(env, gyre_record_text(text, length));
}

__attribute__((visibility("default"))) napi_value napi_register_module_v1(napi_env env,
                                                                          napi_value exports);

napi_value napi_register_module_v1(napi_env env, napi_value exports) {
  static const struct {
    const char *name;
    operation *function;
  } operations[] = {
      {"text", NULL},
      {"attach", attach},
      {"wantsDetail", wants_detail},
      {"swapOrigin", swap_origin},
      {"scheduled", scheduled},
      {"enter", enter},
      {"leave", leave},
      {"lateTimer", late_timer},
      {"refill", refill},
      {"addTimer", add_timer},
      {"publishTimers", publish_timers},
      {"mainBusyUs", main_busy_us},
      {"mainStalledSinceUs", main_stalled_since_us},
      {"sample", sample},
  };
  for (size_t i = 0; i < sizeof operations / sizeof *operations; i++) {
    napi_value function = NULL;
    napi_callback *callback = operations[i].function != NULL ? call_with_numbers : store_text;
    napi_create_function(env, operations[i].name, SIZE_MAX, callback,
                         (void *)operations[i].function, &function);
    napi_set_named_property(env, exports, operations[i].name, function);
  }
  return exports;
}
