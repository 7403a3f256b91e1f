#include "support.h"

static void start_zero(uv_timer_t *timer) {
  note("starter");
  CHECK_OK(uv_timer_start(timer->data, note_timer, 0, 0));
}

static void stop_other(uv_timer_t *timer) {
  note("stopper");
  CHECK_OK(uv_timer_stop(timer->data));
}

TEST(the_due_set_is_fixed_but_stopping_removes_a_member) {
  uv_timer_t late = {.data = "late"}, victim = {.data = "victim"};
  uv_timer_t starter = {.data = &late}, stopper = {.data = &victim};
  uv_timer_t *all[] = {&late, &victim, &starter, &stopper};
  for (int i = 0; i < 4; i++)
    CHECK_OK(uv_timer_init(LOOP, all[i]));
  CHECK_OK(uv_timer_start(&starter, start_zero, 0, 0) ||
           uv_timer_start(&stopper, stop_other, 0, 0));
  CHECK_OK(uv_timer_start(&victim, note_timer, 0, 0));
  turn();
  CHECK_LOG("starter stopper");
  turn();
  CHECK_LOG("late");
  finish();
}

static void note_due_in(uv_timer_t *timer) {
  note("%d", (int)uv_timer_get_due_in(timer));
  uv_timer_set_repeat(timer, 0);
}

TEST(repeats_are_rearmed_before_the_callback) {
  uv_timer_t timer;
  CHECK_OK(uv_timer_init(LOOP, &timer));
  CHECK_EQ(uv_timer_again(&timer), UV_EINVAL);
  CHECK_EQ(uv_timer_start(&timer, NULL, 0, 0), UV_EINVAL);
  CHECK_OK(uv_timer_start(&timer, note_due_in, UINT64_MAX, 7));
  CHECK_EQ(uv_timer_get_due_in(&timer), UINT64_MAX - uv_now(LOOP));
  CHECK_OK(uv_timer_again(&timer));
  CHECK_EQ(uv_timer_get_repeat(&timer), 7);
  CHECK_EQ(timer.timeout, uv_now(LOOP) + 7);
  run();
  CHECK_LOG("7 0");
  finish();
}

enum {
  TIMERS = 5000,
  CHANGES = 40000
};

static struct entry {
  uv_timer_t timer;
  uint64_t deadline_ms, order;
} entries[TIMERS], last_fired;
static uint64_t seed = 1, starts, changes, running;

static void on_fire(uv_timer_t *timer);

static void change_one(void) {
  struct entry *entry = &entries[random_below(&seed, TIMERS)];
  running -= entry->order != 0;
  entry->order = 0;
  changes++;
  if (random_below(&seed, 8) == 0) {
    CHECK_OK(uv_timer_stop(&entry->timer));
    return;
  }
  uint64_t delay_ms = random_below(&seed, 8) * 40;
  *entry = (struct entry){entry->timer, uv_now(LOOP) + delay_ms, ++starts};
  CHECK_OK(uv_timer_start(&entry->timer, on_fire, delay_ms, 0));
  running++;
}

static void on_fire(uv_timer_t *timer) {
  struct entry *entry = (struct entry *)timer;
  CHECK(entry->deadline_ms <= uv_now(LOOP) && uv_now(LOOP) <= uv_hrtime() / 1000000);
  CHECK(entry->deadline_ms > last_fired.deadline_ms ||
        (entry->deadline_ms == last_fired.deadline_ms && entry->order > last_fired.order));
  last_fired = *entry;
  entry->order = 0;
  running--;
  if (random_below(&seed, 100) == 0)
    uv_update_time(LOOP);
  for (int i = 0; i < 3 && changes < CHANGES; i++)
    change_one();
}

TEST(random_timers_fire_once_by_deadline_then_start) {
  for (int i = 0; i < TIMERS; i++)
    CHECK_OK(uv_timer_init(LOOP, &entries[i].timer));
  while (changes < 2 * TIMERS)
    change_one();
  run();
  CHECK_EQ(running, 0);
  finish();
}
