// Makes the preloaded library a Node addon too, through which tools/probe/agent adds to the record.
// agent/record.js has the functions' types.
#include <stdlib.h>

#include "probe/awaits.h"
#include "probe/node_api.h"
#include "probe/requests.h"
#include "probe/sites.h"

enum {
  MAX_ARGUMENTS = 8,
  MAX_TEXT_BYTES = 256,
};

typedef struct {
  napi_env env;
  gy_recorder *recorder;
  napi_value values[MAX_ARGUMENTS];
  double numbers[MAX_ARGUMENTS]; // 0 for any other type
} call;

static const double REFUSED = -1;

typedef double operation(const call *with);

static _Thread_local gyre_task timers[GY_MAX_LIVE_TIMERS];
static _Thread_local size_t timer_count;
static _Thread_local probe_stack reaction_stack;

static const char *text_of(const call *with, int index, char *text) {
  text[0] = '\0';
  napi_get_value_string_utf8(with->env, with->values[index], text, MAX_TEXT_BYTES, NULL);
  return text;
}

#define TEXT(index) text_of(with, index, (char[MAX_TEXT_BYTES]){0})

static gyre_task task_of(const call *with) {
  const double *numbers = with->numbers;
  return (gyre_task){(gyre_queue)numbers[0], numbers[1], numbers[2], numbers[3]};
}

static double attach(const call *with) {
  static const gyre_engine engine = {probe_origin, NULL};
  gyre_record_engine(&engine);
  with->recorder->state->engine_id = with->numbers[1];
  return probe_attach_v8(with->env, with->numbers[0] != 0);
}

static double is_attached(const call *with) {
  return with->recorder->engine != NULL;
}

static double disown(const call *with) {
  return with->recorder->state->flags |= GY_THREAD_IS_TOOLS;
}

static double name_script(const call *with) {
  return with->recorder->state->script = gy_store_text(TEXT(0), SIZE_MAX);
}

static double store_text(const call *with) {
  return gy_store_text(TEXT(0), SIZE_MAX);
}

static double wants_detail(const call *with) {
  return gyre_record_wants_detail();
}

static double detailed_site(const call *with) {
  return probe_detailed_site();
}

static double wants_steps(const call *with) {
  return gy_record_wants_steps(with->recorder);
}

static double present_stack(const call *with) {
  return gy_record_present_stack(with->recorder);
}

static double now_us(const call *with) {
  return gy_record_now_us();
}

static double scheduled(const call *with) {
  gyre_task task = task_of(with);
  const double *numbers = with->numbers;
  gy_record_scheduled(with->recorder, &task,
                      (gy_event){numbers[5], .scheduled = {.stack = numbers[4],
                                                           .delay_ms = numbers[6],
                                                           .repeats = numbers[7] != 0}});
  return 0;
}

static double cancelled(const call *with) {
  gy_record_step(with->recorder, (gy_event){.origin = gy_record_present_stack(with->recorder),
                                            .type = GY_EVENT_CANCELLED,
                                            .cancelled.task = with->numbers[0]});
  return 0;
}

static double printed(const call *with) {
  gy_record_print(-1, 0);
  return 0;
}

static double enter(const call *with) {
  gyre_task task = task_of(with);
  gyre_record_enter(&task);
  return 0;
}

static double leave(const call *with) {
  gyre_record_leave();
  return 0;
}

static double refill(const call *with) {
  gyre_record_refill((gyre_queue)with->numbers[0]);
  return 0;
}

static double sample(const call *with) {
  probe_sample();
  return 0;
}

static double set_idle(const call *with) {
  probe_set_idle(with->numbers[0] != 0);
  return 0;
}

static double task_site(const call *with) {
  bool is_own;
  return probe_is_spent(PROBE_TASKS) ? REFUSED : probe_site(PROBE_TASKS, &is_own);
}

static double timer_site(const call *with) {
  bool repeats = with->numbers[1] != 0;
  if (repeats || !probe_is_spent(PROBE_TIMERS))
    return probe_timer_site(with->numbers[0], repeats);
  with->recorder->state->flags |= GY_THREAD_IS_SAMPLED;
  return REFUSED;
}

static double timer_ended(const call *with) {
  gy_tally_ended(with->recorder, GY_THING_TIMER, with->numbers[0]);
  return 0;
}

static double late_timer(const call *with) {
  gyre_task task = task_of(with);
  gyre_record_late_timer(&task, with->numbers[4]);
  return 0;
}

static double add_timer(const call *with) {
  if (timer_count < GY_MAX_LIVE_TIMERS)
    timers[timer_count] = task_of(with);
  return timer_count++;
}

static double publish_timers(const call *with) {
  gyre_record_timers(timers, timer_count);
  return timer_count = 0;
}

static double cause(const call *with) {
  return with->recorder->context.request;
}

static double resume(const call *with) {
  probe_resume(with->numbers[0]);
  return 0;
}

static double resume_from(const call *with) {
  with->recorder->context.origin = with->numbers[1];
  with->recorder->context.is_of_result = false;
  return resume(with);
}

static double promise_site(const call *with) {
  return probe_promise_site(&reaction_stack, with->numbers[0] != 0);
}

static double add_await(const call *with) {
  reaction_stack.is_then = with->numbers[2] != 0;
  reaction_stack.is_race = with->numbers[3] != 0;
  return probe_await(with->numbers[0], with->numbers[1], &reaction_stack);
}

static double should_follow(const call *with) {
  return probe_should_follow(with->numbers[0] != 0, with->numbers[1]);
}

static double request(const call *with) {
  return probe_request(TEXT(0), TEXT(1));
}

static double response(const call *with) {
  probe_response(with->numbers[0]);
  return 0;
}

static double worker(const call *with) {
  probe_worker(with->numbers[0]);
  return 0;
}

static double crash(const call *with) {
  probe_crash(TEXT(0));
  return 0;
}

static napi_value dispatch(napi_env env, napi_callback_info info) {
  call with = {.env = env, .recorder = gy_this_recorder()};
  size_t count = MAX_ARGUMENTS;
  void *function = NULL;
  napi_get_cb_info(env, info, &count, with.values, NULL, &function);
  for (size_t i = 0; i < MIN(count, MAX_ARGUMENTS); i++)
    napi_get_value_double(env, with.values[i], &with.numbers[i]);
  napi_value result = NULL;
  napi_create_double(env, with.recorder != NULL ? ((operation *)function)(&with) : 0, &result);
  return result;
}

static napi_value call_scheduler(napi_env env, napi_callback_info info) {
  size_t count = 1, length = 0;
  napi_value argument = NULL, result = NULL;
  void *entry = NULL;
  napi_get_cb_info(env, info, &count, &argument, NULL, &entry);
  napi_get_value_string_utf8(env, argument, NULL, 0, &length);
  char *text = calloc(1, length + 1);
  if (text == NULL)
    return NULL;
  napi_get_value_string_utf8(env, argument, text, length + 1, NULL);
  probe_attach_v8(env, false);
  uv_loop_t *loop = NULL;
  napi_get_uv_event_loop(env, &loop);
  napi_create_double(env, gy_schedule_call(entry, text, loop), &result);
  free(text);
  return result;
}

static void export_scheduler(napi_env env, napi_value exports) {
  for (const gy_agent_call *each = gy_agent_calls; each->name != NULL; each++) {
    napi_value function = NULL;
    napi_create_function(env, each->name, SIZE_MAX, call_scheduler, (void *)each, &function);
    napi_set_named_property(env, exports, each->name, function);
  }
}

__attribute__((visibility("default"))) napi_value napi_register_module_v1(napi_env env,
                                                                          napi_value exports);

napi_value napi_register_module_v1(napi_env env, napi_value exports) {
  static const struct {
    const char *name;
    operation *function;
  } operations[] = {
      {"attach", attach},
      {"isAttached", is_attached},
      {"disown", disown},
      {"nameScript", name_script},
      {"text", store_text},
      {"wantsDetail", wants_detail},
      {"detailedSite", detailed_site},
      {"wantsSteps", wants_steps},
      {"presentStack", present_stack},
      {"nowUs", now_us},
      {"scheduled", scheduled},
      {"cancelled", cancelled},
      {"printed", printed},
      {"enter", enter},
      {"leave", leave},
      {"refill", refill},
      {"sample", sample},
      {"setIdle", set_idle},
      {"taskSite", task_site},
      {"timerSite", timer_site},
      {"timerEnded", timer_ended},
      {"lateTimer", late_timer},
      {"addTimer", add_timer},
      {"publishTimers", publish_timers},
      {"cause", cause},
      {"resume", resume},
      {"resumeFrom", resume_from},
      {"promiseSite", promise_site},
      {"addAwait", add_await},
      {"shouldFollow", should_follow},
      {"request", request},
      {"response", response},
      {"worker", worker},
      {"crash", crash},
  };
  for (size_t i = 0; i < sizeof operations / sizeof *operations; i++) {
    napi_value function = NULL;
    napi_create_function(env, operations[i].name, SIZE_MAX, dispatch,
                         (void *)operations[i].function, &function);
    napi_set_named_property(env, exports, operations[i].name, function);
  }
  napi_value take_module = NULL;
  napi_create_function(env, "takeModule", SIZE_MAX, probe_take_module, NULL, &take_module);
  napi_set_named_property(env, exports, "takeModule", take_module);
  export_scheduler(env, exports);
  return exports;
}
