// From an object to one of its members.
typedef struct json_step {
  const struct json_step *previous;
  JSValueConst holder;
  JSValueConst keys; // an array, or undefined if the holder is one
  int64_t index;
} json_step;

struct JSONStringifyContext;
static int stringify_member(JSContext *ctx, struct JSONStringifyContext *state,
                            const json_step *step, JSValue member, JSValueConst indent);
static void throw_circular(JSContext *ctx, const json_step *last, JSValueConst start);
