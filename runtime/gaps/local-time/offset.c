/* To turn a local time into an instant, the engine takes the zone's offset as if that time were
 * UTC, which is an hour out on either side of a change of the clocks. Hooks.cmake sends its calls
 * of localtime_r here, and marks the one function that converts in that direction. */
#include <stdint.h>
#include <time.h>

extern const char engine_set_date_fields[] __attribute__((weak));
extern const char engine_set_date_fields_end[] __attribute__((weak));

struct tm *rt_engine_localtime(const time_t *time, struct tm *fields);

enum {
  DAY_SECONDS = 24 * 60 * 60
};

static long offset_at(time_t instant) {
  struct tm fields;
  return localtime_r(&instant, &fields) == NULL ? 0 : fields.tm_gmtoff;
}

/* A time that is skipped or repeated has the offset from before the change. */
static long offset_of_local(time_t local) {
  long before = offset_at(local - DAY_SECONDS);
  long after = offset_at(local - before);
  return after == before || offset_at(local - after) == after ? after : before;
}

struct tm *rt_engine_localtime(const time_t *time, struct tm *fields) {
  uintptr_t caller = (uintptr_t)__builtin_return_address(0);
  if (caller <= (uintptr_t)engine_set_date_fields || caller > (uintptr_t)engine_set_date_fields_end)
    return localtime_r(time, fields);
  *fields = (struct tm){.tm_gmtoff = offset_of_local(*time)};
  return fields;
}
