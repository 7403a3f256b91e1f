// Each pair takes the same arguments.
static const char *const wordings[][2] = {
    {"invalid array length", "Invalid array length"},
    {"Date value is NaN", "Invalid time value"},
    {"circular reference", "Converting circular structure to JSON"},
    {"%s is not initialized", "Cannot access '%s' before initialization"},
    {"cannot read property '%s' of undefined",
     "Cannot read properties of undefined (reading '%s')"},
    {"cannot read property '%s' of null", "Cannot read properties of null (reading '%s')"},
    {"cannot set property '%s' of undefined", "Cannot set properties of undefined (setting '%s')"},
    {"cannot set property '%s' of null", "Cannot set properties of null (setting '%s')"},
};

static const char *v8_wording(const char *format) {
  for (size_t i = 0; i < countof(wordings); i++) {
    if (strcmp(format, wordings[i][0]) == 0)
      return wordings[i][1];
  }
  return format;
}
