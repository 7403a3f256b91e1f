// Text is read as ISO 8601 for as long as it fits. The rest is read loosely: each number goes to
// the time, the offset or the date, according to its neighbours and to what is still missing.

enum {
  DATE_UNSET = INT_MIN,
  DATE_MAX_DIGITS = 9, // that count towards a number's value
  // The kind of any other token is its character.
  DATE_END = 0,
  DATE_NUMBER = -1,
  DATE_MONTH = -2,
  DATE_HALF_DAY = -3,
  DATE_ZONE = -4,
  DATE_LETTER_T = -5,
  DATE_OTHER_WORD = -6,
};

typedef struct {
  int kind, value, length;
} date_token;

typedef struct {
  JSString *text;
  int position;
  date_token next;
  int date[3], date_count; // in the order in which they were written
  int time[4], time_count;
  int named_month, half_day_hours;
  int offset_sign, offset_hours, offset_minutes; // the sign is 0 for local time
  bool is_iso, has_number;
} date_reader;

static const struct {
  char word[4];
  int kind, value;
} date_words[] = {
    {"am", DATE_HALF_DAY, 0}, {"pm", DATE_HALF_DAY, 12}, {"t", DATE_LETTER_T, 0},
    {"z", DATE_ZONE, 0},      {"ut", DATE_ZONE, 0},      {"utc", DATE_ZONE, 0},
    {"gmt", DATE_ZONE, 0},    {"edt", DATE_ZONE, -4},    {"est", DATE_ZONE, -5},
    {"cdt", DATE_ZONE, -5},   {"cst", DATE_ZONE, -6},    {"mdt", DATE_ZONE, -6},
    {"mst", DATE_ZONE, -7},   {"pdt", DATE_ZONE, -7},    {"pst", DATE_ZONE, -8},
};

static bool is_between(int value, int least, int most) {
  return value >= least && value <= most;
}

static int date_char(const date_reader *r) {
  return r->position < (int)r->text->len ? string_get(r->text, r->position) : 0;
}

static bool is_date_letter(int c) {
  return c >= 'A' && (!lre_is_space(c) || c == CP_LS || c == CP_PS);
}

static date_token scan_date_number(date_reader *r) {
  date_token token = {DATE_NUMBER, 0, 0};
  for (; is_between(date_char(r), '0', '9'); r->position++, token.length++) {
    if (token.value < 100000000)
      token.value = 10 * token.value + (date_char(r) - '0');
  }
  return token;
}

// Only the first three letters of a month count.
static date_token scan_date_word(date_reader *r) {
  char start[4] = "";
  int length = 0;
  for (; is_date_letter(date_char(r)); r->position++, length++) {
    if (length < 3)
      start[length] = (char)(date_char(r) < 128 ? date_char(r) | ' ' : '?');
  }
  for (int month = 0; month < 12; month++) {
    if (memcmp(start, &"janfebmaraprmayjunjulaugsepoctnovdec"[3 * month], 3) == 0)
      return (date_token){DATE_MONTH, month + 1, length};
  }
  for (size_t i = 0; length <= 3 && i < countof(date_words); i++) {
    if (strcmp(start, date_words[i].word) == 0)
      return (date_token){date_words[i].kind, date_words[i].value, length};
  }
  return (date_token){DATE_OTHER_WORD, 0, length};
}

// A remark in brackets is one token.
static date_token scan_date_token(date_reader *r) {
  int first = date_char(r);
  if (is_between(first, '0', '9'))
    return scan_date_number(r);
  if (is_date_letter(first))
    return scan_date_word(r);
  for (int depth = 0; date_char(r) != 0;) {
    depth += (date_char(r) == '(') - (date_char(r) == ')');
    r->position++;
    if (depth <= 0)
      break;
  }
  return (date_token){lre_is_space(first) ? ' ' : first, 0, 1};
}

static date_token take_date_token(date_reader *r) {
  date_token token = r->next;
  r->next = scan_date_token(r);
  return token;
}

static bool skip_date_token(date_reader *r, int kind) {
  if (r->next.kind != kind)
    return false;
  take_date_token(r);
  return true;
}

static bool is_date_sign(date_token token) {
  return token.kind == '+' || token.kind == '-';
}

static bool is_letter_z(date_token token) {
  return token.kind == DATE_ZONE && token.length == 1;
}

static bool take_digits(date_reader *r, int length, int least, int most, int *value) {
  if (r->next.kind != DATE_NUMBER || r->next.length != length ||
      !is_between(r->next.value, least, most))
    return false;
  *value = take_date_token(r).value;
  return true;
}

static bool take_milliseconds(date_reader *r) {
  if (r->next.kind != DATE_NUMBER)
    return false;
  date_token fraction = take_date_token(r);
  int64_t value = (int64_t)fraction.value * 1000;
  for (int i = min_int(fraction.length, DATE_MAX_DIGITS); i > 0; i--)
    value /= 10;
  if (r->time_count < 4)
    r->time[r->time_count] = (int)value;
  r->time_count = 4;
  return true;
}

static void set_date_zone(date_reader *r, int hours) {
  r->offset_sign = hours < 0 ? -1 : 1;
  r->offset_hours = abs(hours);
  r->offset_minutes = 0;
}

static bool read_iso_offset(date_reader *r) {
  if (is_letter_z(r->next)) {
    set_date_zone(r, take_date_token(r).value);
    return true;
  }
  if (!is_date_sign(r->next))
    return true;
  r->offset_sign = take_date_token(r).kind == '-' ? -1 : 1;
  int both;
  if (!take_digits(r, 4, 0, 2359, &both))
    return take_digits(r, 2, 0, 23, &r->offset_hours) && skip_date_token(r, ':') &&
           take_digits(r, 2, 0, 59, &r->offset_minutes);
  r->offset_hours = both / 100;
  r->offset_minutes = both % 100;
  return r->offset_minutes < 60;
}

static bool read_iso_time(date_reader *r) {
  if (!take_digits(r, 2, 0, 24, &r->time[0]) || !skip_date_token(r, ':') ||
      !take_digits(r, 2, 0, 59, &r->time[1]))
    return false;
  r->time_count = 3;
  if (skip_date_token(r, ':')) {
    if (!take_digits(r, 2, 0, 59, &r->time[2]))
      return false;
    if (skip_date_token(r, '.') &&
        ((r->time[0] == 24 && r->next.value > 0) || !take_milliseconds(r)))
      return false;
  }
  return read_iso_offset(r) && r->next.kind == DATE_END;
}

// Returns false where the text stops being ISO 8601, and keeps the numbers before that.
static bool read_iso_date(date_reader *r) {
  if (is_date_sign(r->next)) {
    int sign = take_date_token(r).kind == '-' ? -1 : 1, year;
    if (!take_digits(r, 6, 0, 999999, &year) || (sign < 0 && year == 0))
      return false;
    r->date[0] = sign * year;
  } else if (!take_digits(r, 4, 0, 9999, &r->date[0])) {
    return false;
  }
  r->has_number = true;
  for (r->date_count = 1; r->date_count < 3 && skip_date_token(r, '-'); r->date_count++) {
    if (!take_digits(r, 2, 1, r->date_count == 1 ? 12 : 31, &r->date[r->date_count]))
      return false;
  }
  return r->next.kind == DATE_LETTER_T || r->next.kind == DATE_END;
}

static bool continues_time(const date_reader *r, int value) {
  return is_between(r->time_count, 1, 3) && value <= (r->time_count == 3 ? 999 : 59);
}

static bool read_loose_number(date_reader *r, int value) {
  r->has_number = true;
  if (skip_date_token(r, ':')) {
    bool lacks_minutes = skip_date_token(r, ':');
    if (r->time_count > (lacks_minutes ? 0 : 3))
      return false;
    r->time[r->time_count] = value;
    r->time_count += 1 + lacks_minutes;
    if (!lacks_minutes)
      skip_date_token(r, '.');
  } else if (skip_date_token(r, '.') && continues_time(r, value)) {
    r->time[r->time_count++] = value;
    return take_milliseconds(r);
  } else if (r->offset_minutes == DATE_UNSET && r->offset_sign != 0 && value < 60) {
    r->offset_minutes = value;
  } else if (continues_time(r, value)) {
    r->time[r->time_count] = value;
    r->time_count = 4;
    return r->next.kind == DATE_END || r->next.kind == ' ' || is_letter_z(r->next) ||
           is_date_sign(r->next);
  } else {
    if (r->date_count == 3)
      return false;
    r->date[r->date_count++] = value;
    skip_date_token(r, '-');
  }
  return true;
}

// Words that mean nothing, such as a weekday, may only come before the first number.
static bool read_loose_word(date_reader *r, date_token word) {
  if (word.kind == DATE_HALF_DAY && r->time_count > 0) {
    r->half_day_hours = word.value;
  } else if (word.kind == DATE_MONTH) {
    r->named_month = word.value;
    skip_date_token(r, '-');
  } else if (word.kind == DATE_ZONE && r->has_number) {
    set_date_zone(r, word.value);
  } else {
    return !r->has_number && r->next.kind != DATE_NUMBER;
  }
  return true;
}

static bool read_loose_offset(date_reader *r, date_token sign) {
  date_token number = r->next.kind == DATE_NUMBER ? take_date_token(r) : (date_token){0, 0, 0};
  bool has_colon = r->next.kind == ':', has_minutes = !has_colon && number.length > 2;
  r->offset_sign = sign.kind == '-' ? -1 : 1;
  r->offset_hours = has_minutes ? number.value / 100 : number.value;
  r->offset_minutes = has_colon ? DATE_UNSET : has_minutes ? number.value % 100 : 0;
  return has_colon || is_between(number.length, 1, 4);
}

static bool read_loose_token(date_reader *r) {
  date_token token = take_date_token(r);
  if (token.kind == DATE_NUMBER)
    return read_loose_number(r, token.value);
  if (token.kind < 0)
    return read_loose_word(r, token);
  bool is_utc = r->offset_sign != 0 && r->offset_hours == 0 && r->offset_minutes == 0;
  if (is_date_sign(token) && (is_utc || r->time_count > 0))
    return read_loose_offset(r, token);
  return !r->has_number || !(is_date_sign(token) || token.kind == ')');
}

static bool read_date(date_reader *r) {
  r->next = scan_date_token(r);
  r->is_iso = read_iso_date(r);
  if (r->is_iso && skip_date_token(r, DATE_LETTER_T))
    return read_iso_time(r);
  if (r->is_iso)
    set_date_zone(r, 0);
  while (r->next.kind != DATE_END) {
    if (!read_loose_token(r))
      return false;
  }
  return r->date_count > 0;
}

// The year comes first if it cannot be a day. Otherwise the order is the American one.
static bool settle_day(const date_reader *r, double fields[3]) {
  const int *n = r->date;
  bool is_year_first = r->is_iso || !is_between(n[0], 1, 31), is_named = r->named_month != 0;
  int year = is_year_first ? n[0] : n[is_named ? 1 : 2];
  int month = is_named ? r->named_month : n[is_year_first];
  int day = n[is_year_first + !is_named];
  if (!r->is_iso && is_between(year, 0, 99))
    year += year < 50 ? 2000 : 1900;
  fields[0] = year;
  fields[1] = month - 1;
  fields[2] = day;
  return is_between(month, 1, 12) && is_between(day, 1, 31);
}

static bool settle_time(const date_reader *r, double fields[4]) {
  const int *n = r->time;
  for (int i = 0; i < 4; i++)
    fields[i] = n[i];
  if (r->half_day_hours != DATE_UNSET) {
    if (n[0] > 12)
      return false;
    fields[0] = n[0] % 12 + r->half_day_hours;
  }
  return n[0] == 24 ? (n[1] | n[2] | n[3]) == 0
                    : n[0] < 24 && n[1] < 60 && n[2] < 60 && n[3] < 1000;
}

static double parse_date(JSString *text) {
  date_reader r = {.text = text, .date = {1, 1, 1}, .half_day_hours = DATE_UNSET};
  double fields[7];
  if (!read_date(&r) || !settle_day(&r, fields) || !settle_time(&r, fields + 3))
    return NAN;
  fields[3] -= (double)r.offset_sign * r.offset_hours;
  fields[4] -= r.offset_minutes == DATE_UNSET ? 0 : r.offset_sign * r.offset_minutes;
  return set_date_fields(fields, r.offset_sign == 0);
}

static JSValue js_Date_parse(JSContext *ctx, JSValueConst this_val, int argc, JSValueConst *argv) {
  JSValue text = JS_ToString(ctx, argv[0]);
  if (JS_IsException(text))
    return text;
  double instant_ms = parse_date(JS_VALUE_GET_STRING(text));
  JS_FreeValue(ctx, text);
  return js_float64(instant_ms);
}
