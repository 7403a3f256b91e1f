// One frame, as it was when the stack was captured. Only its text is worked out later.
typedef struct {
  JSValue function; // undefined for the place of a syntax error, and for Promise.all
  JSValue receiver;
  JSAtom script; // JS_ATOM_NULL for a native function
  // A function's line and column are looked up from `pc` when they are asked for.
  uint32_t pc;
  int line, column;
  int promise_index;
  const char *combinator; // "all", "allSettled" or "any", for one that awaits several promises
  bool is_constructor, is_async;
} call_site;

// The opaque of a CallSite object: one site for those that programs see, or a whole stack.
typedef struct {
  int count, capacity;
  call_site sites[];
} call_stack;

typedef struct stack_builder {
  JSValue object;
  int limit;
} stack_builder;

static const JSCFunctionListEntry call_site_methods[22];

static bool is_full(const stack_builder *builder);
// Returns null once the stack is full. The site is blank.
static call_site *add_site(JSContext *ctx, stack_builder *builder);
static void add_frame(JSContext *ctx, stack_builder *builder, const JSStackFrame *frame,
                      bool is_async);
// A property's value, if finding it takes no getter and no proxy; else undefined. It is borrowed.
static JSValueConst peek_property(JSValueConst object, JSAtom name);
