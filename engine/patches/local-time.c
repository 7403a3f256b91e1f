static const int64_t DAY_MS = 86400000, LAST_INSTANT_MS = 8640000000000000;

static int64_t offset_ms_at(int64_t instant_ms) {
  time_t seconds = floor_div_int64(instant_ms, 1000);
  struct tm fields;
  return localtime_r(&seconds, &fields) == NULL ? 0 : (int64_t)fields.tm_gmtoff * 1000;
}

// A time that is skipped or repeated has the offset from before the change.
static int64_t offset_ms_of_local(int64_t local_ms) {
  if (local_ms < -LAST_INSTANT_MS - DAY_MS || local_ms > LAST_INSTANT_MS + DAY_MS)
    return 0;
  int64_t before = offset_ms_at(local_ms - DAY_MS);
  int64_t after = offset_ms_at(local_ms - before);
  return after == before || offset_ms_at(local_ms - after) == after ? after : before;
}
