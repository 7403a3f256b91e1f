// Makes functions and modules from an image, which it trusts. Only allocation can fail: the reader
// then goes on with empty values, so that what it has made can be freed in the usual way.
#include "image.h"

// Shared by the functions that were made from it.
typedef struct code_image {
  size_t users;
  engine_image parts;
  image_header header;
  JSAtom name;
  JSAtom atoms[]; // JS_ATOM_NULL until first needed
} code_image;

typedef struct {
  JSContext *ctx;
  code_image *image;
  const uint8_t *next;
  bool failed; // an exception is pending
} image_reader;

static inline uint32_t read_number(image_reader *r) {
  uint32_t number = 0;
  for (int shift = 0;; shift += 7) {
    uint8_t byte = *r->next++;
    number |= (uint32_t)(byte & 0x7f) << shift;
    if (byte < 0x80)
      return number;
  }
}

static void read_bytes(image_reader *r, void *bytes, size_t count) {
  memcpy(bytes, r->next, count);
  r->next += count;
}

static BCReaderState engine_reader_at(const image_reader *r, const uint8_t *start) {
  const engine_image *parts = &r->image->parts;
  assert(start >= parts->bytes && start < parts->bytes + parts->size);
  return (BCReaderState){
      .ctx = r->ctx, .buf_start = start, .ptr = start, .buf_end = parts->bytes + parts->size};
}

static JSAtom intern_atom(image_reader *r, uint32_t index) {
  const uint8_t *bytes = r->image->parts.bytes, *table = bytes + r->image->header.atoms;
  BCReaderState in = engine_reader_at(r, bytes + get_u32(table + index * sizeof(uint32_t)));
  JSString *text = JS_ReadString(&in);
  JSAtom atom = text == NULL ? JS_ATOM_NULL : __JS_NewAtom(r->ctx->rt, text, JS_ATOM_TYPE_STRING);
  if (text != NULL && atom == JS_ATOM_NULL)
    JS_ThrowOutOfMemory(r->ctx);
  r->failed |= atom == JS_ATOM_NULL;
  return atom;
}

static inline JSAtom atom_at_index(image_reader *r, uint32_t index) {
  if (index < JS_ATOM_END || __JS_AtomIsTaggedInt(index))
    return index;
  index -= JS_ATOM_END;
  assert(index < r->image->header.atom_count);
  JSAtom *atom = &r->image->atoms[index];
  if (*atom == JS_ATOM_NULL)
    *atom = intern_atom(r, index);
  return JS_DupAtom(r->ctx, *atom);
}

static JSAtom read_image_atom(image_reader *r) {
  return atom_at_index(r, read_number(r));
}

// After this fails, or anything that calls it, `next` is no longer in step.
static JSValue read_primitive(image_reader *r) {
  BCReaderState in = engine_reader_at(r, r->next);
  JSValue value = JS_ReadObjectRec(&in);
  r->next = in.ptr;
  r->failed |= JS_IsException(value);
  return r->failed ? (JS_FreeValue(r->ctx, value), JS_UNDEFINED) : value;
}

// Takes `raw`, which is undefined for the array of raw strings itself.
static JSValue read_template_strings(image_reader *r, JSValue raw) {
  JSValue array = r->failed ? JS_EXCEPTION : JS_NewArray(r->ctx);
  if (JS_IsException(array)) {
    r->failed = true;
    JS_FreeValue(r->ctx, raw);
    return JS_UNDEFINED;
  }
  if (JS_IsObject(raw) && JS_DefinePropertyValue(r->ctx, array, JS_ATOM_raw, raw, 0) < 0)
    r->failed = true;
  for (uint32_t i = 0, count = read_number(r); i < count && !r->failed; i++) {
    if (JS_DefinePropertyValueUint32(r->ctx, array, i, read_primitive(r), JS_PROP_ENUMERABLE) < 0)
      r->failed = true;
  }
  r->failed = r->failed || seal_template_obj(r->ctx, array) < 0;
  return array;
}

static void *allocate_zeroed(image_reader *r, size_t size) {
  void *memory = size == 0 || r->failed ? NULL : js_mallocz(r->ctx, size);
  r->failed |= size > 0 && memory == NULL;
  return memory;
}

static JSValue read_function_head(image_reader *r) {
  uint32_t captured = read_number(r);
  JSFunctionBytecode *code = allocate_zeroed(r, sizeof *code + captured * sizeof(JSClosureVar));
  if (code == NULL)
    return JS_UNDEFINED;
  read_bytes(r, (uint8_t *)code + FUNCTION_FLAGS_START, FUNCTION_FLAGS_SIZE);
  code->func_name = read_image_atom(r);
  code->inferred_name = read_image_atom(r);
  code->defined_arg_count = read_number(r);
  code->line_num = read_number(r);
  code->col_num = read_number(r);
  uint32_t text_start = read_number(r), text_length = read_number(r);
  if (text_length > 0 && r->image->parts.source != NULL) {
    code->source = (char *)r->image->parts.source + text_start;
    code->source_len = text_length;
    code->borrows_source = true;
  }
  code->body_offset = read_number(r);
  code->closure_var_count = captured;
  code->closure_var = captured > 0 ? (JSClosureVar *)(code + 1) : NULL;
  for (uint32_t i = 0; i < captured; i++) {
    JSClosureVar *variable = &code->closure_var[i];
    variable->var_name = read_image_atom(r);
    variable->var_idx = read_number(r);
    uint32_t flags = read_number(r);
    variable->closure_type = flags & 7;
    variable->is_lexical = flags >> 3 & 1;
    variable->is_const = flags >> 4 & 1;
    variable->var_kind = flags >> 5;
  }
  code->filename = JS_DupAtom(r->ctx, r->image->name);
  code->realm = JS_DupContext(r->ctx);
  code->image = r->image;
  r->image->users++;
  JS_REF_COUNT(code) = 1;
  add_gc_object(r->ctx->rt, &code->header, JS_GC_OBJ_TYPE_FUNCTION_BYTECODE);
  return JS_MKPTR(JS_TAG_FUNCTION_BYTECODE, code);
}

static JSValue read_constant(image_reader *r) {
  switch (read_number(r)) {
  case CONSTANT_FUNCTION: return read_function_head(r);
  case CONSTANT_TEMPLATE: return read_template_strings(r, read_template_strings(r, JS_UNDEFINED));
  default: return read_primitive(r);
  }
}

static void read_variable(image_reader *r, JSVarDef *variable) {
  variable->var_name = read_image_atom(r);
  variable->scope_level = read_number(r);
  variable->scope_next = (int)read_number(r) - 2;
  variable->var_ref_idx = read_number(r);
  uint32_t flags = read_number(r);
  variable->is_const = flags & 1;
  variable->is_lexical = flags >> 1 & 1;
  variable->is_captured = flags >> 2 & 1;
  variable->var_kind = flags >> 3;
}

// Leaves the function as it was before a body that could not be read whole.
static void drop_function_body(JSRuntime *rt, JSFunctionBytecode *code) {
  free_bytecode_atoms(rt, code->byte_code_buf, code->byte_code_len, true);
  for (int i = 0; i < code->arg_count + code->var_count; i++)
    JS_FreeAtomRT(rt, code->vardefs[i].var_name);
  while (code->cpool_count > 0)
    JS_FreeValueRT(rt, code->cpool[--code->cpool_count]);
  js_free_rt(rt, code->cpool);
  code->cpool = NULL;
  code->vardefs = NULL;
  code->byte_code_buf = NULL;
}

static no_inline int read_function_body(JSFunctionBytecode *code) {
  assert(code->image != NULL && code->cpool == NULL);
  image_reader reader = {code->realm, code->image, code->image->parts.bytes + code->body_offset,
                         false};
  image_reader *r = &reader;
  code->arg_count = read_number(r);
  code->var_count = read_number(r);
  code->var_ref_count = read_number(r);
  code->stack_size = read_number(r);
  int constants = read_number(r), variables = code->arg_count + code->var_count;
  code->byte_code_len = read_number(r);
  code->pc2line_len = read_number(r);
  code->pc2line_buf = code->pc2line_len > 0 ? (uint8_t *)r->next : NULL;
  r->next += code->pc2line_len;

  code->cpool = allocate_zeroed(r, constants * sizeof(JSValue) + variables * sizeof(JSVarDef) +
                                       code->byte_code_len);
  if (code->cpool == NULL)
    return -1;
  code->vardefs = (JSVarDef *)(code->cpool + constants);
  code->byte_code_buf = (uint8_t *)(code->vardefs + variables);
  read_bytes(r, code->byte_code_buf, code->byte_code_len);
  uint8_t *end = code->byte_code_buf + code->byte_code_len;
  for (uint8_t *at = code->byte_code_buf; at < end; at += short_opcode_info(*at).size) {
    if (has_atom_operand(*at))
      put_u32(at + 1, atom_at_index(r, get_u32(at + 1)));
  }
  for (int i = 0; i < variables; i++)
    read_variable(r, &code->vardefs[i]);
  // Making a template can start a collection, which visits the constants so far.
  while (code->cpool_count < constants && !r->failed) {
    JSValue constant = read_constant(r);
    code->cpool[code->cpool_count++] = constant;
  }
  if (r->failed)
    drop_function_body(r->ctx->rt, code);
  return r->failed ? -1 : 0;
}

static void free_image_parts(JSRuntime *rt, const engine_image *parts) {
  js_free_rt(rt, parts->allocation);
  if (parts->source != NULL)
    JS_FreeCStringRT(rt, parts->source);
}

static void release_image(JSRuntime *rt, code_image *image) {
  assert(image->users > 0);
  if (--image->users > 0)
    return;
  for (uint32_t i = 0; i < image->header.atom_count; i++)
    JS_FreeAtomRT(rt, image->atoms[i]);
  JS_FreeAtomRT(rt, image->name);
  free_image_parts(rt, &image->parts);
  js_free_rt(rt, image);
}

static void leave_image(JSRuntime *rt, JSFunctionBytecode *code) {
  code->pc2line_buf = NULL;
  js_free_rt(rt, code->cpool);
  release_image(rt, code->image);
}

// The reader is a user of its image, unless that is null.
static image_reader open_image(JSContext *ctx, const engine_image *parts, const char *name) {
  image_header header;
  assert(parts->size > sizeof header);
  memcpy(&header, parts->bytes, sizeof header);
  image_reader r = {.ctx = ctx, .next = parts->bytes + header.root};
  r.image = allocate_zeroed(&r, sizeof *r.image + header.atom_count * sizeof(JSAtom));
  if (r.image == NULL) {
    free_image_parts(ctx->rt, parts);
    return r;
  }
  *r.image = (code_image){1, *parts, header, JS_NewAtom(ctx, name)};
  r.failed = r.image->name == JS_ATOM_NULL;
  return r;
}

JSValue engine_run_script_image(JSContext *ctx, const engine_image *image, const char *name) {
  image_reader r = open_image(ctx, image, name);
  if (r.image == NULL)
    return JS_EXCEPTION;
  JSValue script = read_function_head(&r);
  release_image(ctx->rt, r.image);
  if (!r.failed)
    return JS_EvalFunction(ctx, script);
  JS_FreeValue(ctx, script);
  return JS_EXCEPTION;
}

static JSValue read_import_attributes(image_reader *r) {
  if (r->failed || !read_number(r))
    return JS_UNDEFINED;
  JSValue attributes = JS_NewObjectProto(r->ctx, JS_NULL);
  r->failed = JS_IsException(attributes);
  for (uint32_t count = read_number(r); count > 0 && !r->failed; count--) {
    JSAtom key = read_image_atom(r);
    JSValue value = read_primitive(r);
    if (!r->failed && JS_DefinePropertyValue(r->ctx, attributes, key, value, JS_PROP_C_W_E) < 0)
      r->failed = true;
    JS_FreeAtom(r->ctx, key);
  }
  return attributes;
}

// Reads a table's length, and gives it zeroed entries.
static void *read_table(image_reader *r, int *count, int *capacity, size_t entry_size) {
  uint32_t length = r->failed ? 0 : read_number(r);
  void *entries = allocate_zeroed(r, length * entry_size);
  *count = *capacity = entries != NULL ? length : 0;
  return entries;
}

#define READ_TABLE(r, table)                                                                       \
  ((table) = read_table(r, &table##_count, &table##_size, sizeof *(table)))

static void read_module_tables(image_reader *r, JSModuleDef *module) {
  module->has_tla = read_number(r);
  READ_TABLE(r, module->req_module_entries);
  for (int i = 0; i < module->req_module_entries_count && !r->failed; i++) {
    module->req_module_entries[i].module_name = read_image_atom(r);
    module->req_module_entries[i].attributes = read_import_attributes(r);
  }
  READ_TABLE(r, module->export_entries);
  for (int i = 0; i < module->export_entries_count; i++) {
    JSExportEntry *entry = &module->export_entries[i];
    entry->export_type = read_number(r);
    if (entry->export_type == JS_EXPORT_TYPE_LOCAL)
      entry->u.local.var_idx = read_number(r);
    else
      entry->u.req_module_idx = read_number(r);
    entry->local_name = read_image_atom(r);
    entry->export_name = read_image_atom(r);
  }
  READ_TABLE(r, module->star_export_entries);
  for (int i = 0; i < module->star_export_entries_count; i++)
    module->star_export_entries[i].req_module_idx = read_number(r);
  READ_TABLE(r, module->import_entries);
  for (int i = 0; i < module->import_entries_count; i++) {
    module->import_entries[i].var_idx = read_number(r);
    module->import_entries[i].import_name = read_image_atom(r);
    module->import_entries[i].req_module_idx = read_number(r);
  }
}

JSModuleDef *engine_load_module_image(JSContext *ctx, const engine_image *image, const char *name) {
  image_reader r = open_image(ctx, image, name);
  if (r.image == NULL)
    return NULL;
  JSModuleDef *module = r.failed ? NULL : js_new_module_def(ctx, JS_DupAtom(ctx, r.image->name));
  if (module != NULL) {
    module->resolved = true; // by the host
    read_module_tables(&r, module);
    module->func_obj = r.failed ? JS_UNDEFINED : read_function_head(&r);
  }
  release_image(ctx->rt, r.image);
  if (module != NULL && r.failed)
    js_free_module_def(ctx, module);
  return r.failed ? NULL : module;
}
