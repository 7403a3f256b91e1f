static const char *v8_wording(const char *format);
