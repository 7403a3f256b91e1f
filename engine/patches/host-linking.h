enum {
  EVAL_FLAG_HOST_LINKS = 1 << 24
};
