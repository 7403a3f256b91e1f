enum {
  DATE_TEXT_IS_LOCAL_TIME = 0x12 // the bits of `magic` for toString and toTimeString
};

// An abbreviation alone is ambiguous. A zone that is not here is named by its offset, as V8 names
// those that have no name.
static const struct {
  char abbreviation[6];
  short offset_minutes;
  char name[34];
} zone_names[] = {
    {"UTC", 0, "Coordinated Universal"},
    {"GMT", 0, "Greenwich Mean"},
    {"BST", 60, "British Summer"},
    {"IST", 60, "Irish Standard"},
    {"WET", 0, "Western European Standard"},
    {"WEST", 60, "Western European Summer"},
    {"CET", 60, "Central European Standard"},
    {"CEST", 120, "Central European Summer"},
    {"EET", 120, "Eastern European Standard"},
    {"EEST", 180, "Eastern European Summer"},
    {"MSK", 180, "Moscow Standard"},
    {"CAT", 120, "Central Africa"},
    {"SAST", 120, "South Africa Standard"},
    {"EAT", 180, "East Africa"},
    {"IST", 120, "Israel Standard"},
    {"IDT", 180, "Israel Daylight"},
    {"PKT", 300, "Pakistan Standard"},
    {"IST", 330, "India Standard"},
    {"WIB", 420, "Western Indonesia"},
    {"CST", 480, "China Standard"},
    {"HKT", 480, "Hong Kong Standard"},
    {"PST", 480, "Philippine Standard"},
    {"JST", 540, "Japan Standard"},
    {"KST", 540, "Korean Standard"},
    {"AWST", 480, "Australian Western Standard"},
    {"ACST", 570, "Australian Central Standard"},
    {"ACDT", 630, "Australian Central Daylight"},
    {"AEST", 600, "Australian Eastern Standard"},
    {"AEDT", 660, "Australian Eastern Daylight"},
    {"NZST", 720, "New Zealand Standard"},
    {"NZDT", 780, "New Zealand Daylight"},
    {"NST", -210, "Newfoundland Standard"},
    {"NDT", -150, "Newfoundland Daylight"},
    {"AST", -240, "Atlantic Standard"},
    {"ADT", -180, "Atlantic Daylight"},
    {"EST", -300, "Eastern Standard"},
    {"EDT", -240, "Eastern Daylight"},
    {"CST", -360, "Central Standard"},
    {"CDT", -300, "Central Daylight"},
    {"MST", -420, "Mountain Standard"},
    {"MDT", -360, "Mountain Daylight"},
    {"PST", -480, "Pacific Standard"},
    {"PDT", -420, "Pacific Daylight"},
    {"AKST", -540, "Alaska Standard"},
    {"AKDT", -480, "Alaska Daylight"},
    {"HST", -600, "Hawaii-Aleutian Standard"},
    {"HDT", -540, "Hawaii-Aleutian Daylight"},
};

static void write_zone_name(char *text, size_t size, int64_t instant_ms) {
  time_t seconds = floor_div_int64(instant_ms, 1000);
  struct tm fields = {.tm_zone = ""};
  localtime_r(&seconds, &fields);
  int minutes = (int)(fields.tm_gmtoff / 60);
  for (size_t i = 0; i < countof(zone_names); i++) {
    if (zone_names[i].offset_minutes == minutes &&
        strcmp(zone_names[i].abbreviation, fields.tm_zone) == 0) {
      snprintf(text, size, " (%.34s Time)", zone_names[i].name);
      return;
    }
  }
  snprintf(text, size, " (GMT%c%02d:%02d)", minutes < 0 ? '-' : '+', abs(minutes) / 60,
           abs(minutes) % 60);
}

static JSValue get_date_string(JSContext *ctx, JSValueConst this_val, int argc, JSValueConst *argv,
                               int magic) {
  JSValue text = upstream_get_date_string(ctx, this_val, argc, argv, magic);
  double instant_ms;
  if (JS_IsException(text) || (magic & ~1) != DATE_TEXT_IS_LOCAL_TIME ||
      JS_ThisTimeValue(ctx, &instant_ms, this_val) < 0 || isnan(instant_ms))
    return text;
  char name[48];
  write_zone_name(name, sizeof name, (int64_t)instant_ms);
  return JS_ConcatString3(ctx, "", text, name);
}
