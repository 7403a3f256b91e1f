static int64_t offset_ms_at(int64_t instant_ms);
static int64_t offset_ms_of_local(int64_t local_ms);
