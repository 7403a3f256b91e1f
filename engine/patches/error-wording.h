static const char *v8_wording(const char *format);

typedef enum {
  PLAINLY,  // 1, text, #<Object>
  WITH_TYPE // number 1, string "text", object
} description_style;

// Short enough that two fit into a message.
typedef struct {
  char text[100];
} description;

// Runs no JavaScript.
static description describe_value(JSContext *ctx, JSValueConst value, description_style style);

// These throw a TypeError. The format takes the value's description.
static JSValue throw_about(JSContext *ctx, const char *format, JSValueConst value,
                           description_style style);
static JSValue throw_not_iterable(JSContext *ctx, JSValueConst value);
static JSValue throw_no_private_member(JSContext *ctx, JSValueConst object, JSValueConst name,
                                       bool is_write);
static JSValue throw_needs_new(JSContext *ctx, JSValueConst constructor);
static JSValue throw_wrong_receiver(JSContext *ctx, JSValueConst private_method);
static JSValue throw_cannot_search(JSContext *ctx, JSValueConst key, JSValueConst value);

// These throw and return -1 if `flags` ask for that, and else return false. The format takes the
// key, and then the object's description.
static int refuse(JSContext *ctx, int flags, const char *format, JSAtom key, JSValueConst object);
static int refuse_read_only(JSContext *ctx, int flags, JSAtom key, JSValueConst object);
static int refuse_on_primitive(JSContext *ctx, int flags, JSAtom key, JSValueConst primitive);
static int refuse_constant(JSContext *ctx);
static int call_setter_of(JSContext *ctx, JSAtom key, JSObject *setter, JSValueConst object,
                          JSValue value, int flags);
