// Compiles source to an image. image_reader.c mirrors each function here.
#include "image.h"

typedef struct {
  BCWriterState out;
  const char *source;
  bool failed; // an exception is pending
} image_writer;

static void write_number(image_writer *w, uint32_t number) {
  bc_put_leb128(&w->out, number);
}

static uint32_t index_of_atom(image_writer *w, JSAtom atom) {
  uint32_t index;
  w->failed |= bc_atom_to_idx(&w->out, &index, atom) < 0;
  return index;
}

static void write_image_atom(image_writer *w, JSAtom atom) {
  write_number(w, index_of_atom(w, atom));
}

static void write_primitive(image_writer *w, JSValueConst value) {
  assert(!JS_IsObject(value) && !JS_IsSymbol(value));
  w->failed |= JS_IsException(value) || JS_WriteObjectRec(&w->out, value) < 0;
}

static void write_template_strings(image_writer *w, JSValueConst array) {
  JSContext *ctx = w->out.ctx;
  uint32_t count = 0;
  w->failed |= js_get_length32(ctx, &count, array) < 0;
  write_number(w, count);
  for (uint32_t i = 0; i < count; i++) {
    JSValue string = JS_GetPropertyUint32(ctx, array, i);
    write_primitive(w, string);
    JS_FreeValue(ctx, string);
  }
}

static void write_function_head(image_writer *w, const JSFunctionBytecode *code) {
  assert(code->source == NULL || code->borrows_source);
  write_number(w, code->closure_var_count);
  dbuf_put(&w->out.dbuf, (const uint8_t *)code + FUNCTION_FLAGS_START, FUNCTION_FLAGS_SIZE);
  write_image_atom(w, code->func_name);
  write_image_atom(w, code->inferred_name);
  write_number(w, code->defined_arg_count);
  write_number(w, code->line_num);
  write_number(w, code->col_num);
  write_number(w, code->source != NULL ? code->source - w->source : 0);
  write_number(w, code->source != NULL ? code->source_len : 0);
  write_number(w, code->body_offset);
  for (int i = 0; i < code->closure_var_count; i++) {
    const JSClosureVar *variable = &code->closure_var[i];
    write_image_atom(w, variable->var_name);
    write_number(w, variable->var_idx);
    write_number(w, variable->closure_type | variable->is_lexical << 3 | variable->is_const << 4 |
                        variable->var_kind << 5);
  }
}

static void write_constant(image_writer *w, JSValueConst value) {
  if (JS_VALUE_GET_TAG(value) == JS_TAG_FUNCTION_BYTECODE) {
    write_number(w, CONSTANT_FUNCTION);
    write_function_head(w, JS_VALUE_GET_PTR(value));
  } else if (JS_IsObject(value)) {
    assert(JS_IsArray(value));
    JSValue raw = JS_GetProperty(w->out.ctx, value, JS_ATOM_raw);
    write_number(w, CONSTANT_TEMPLATE);
    write_template_strings(w, raw);
    write_template_strings(w, value);
    JS_FreeValue(w->out.ctx, raw);
  } else {
    write_number(w, CONSTANT_PRIMITIVE);
    write_primitive(w, value);
  }
}

static void write_instructions(image_writer *w, const JSFunctionBytecode *code) {
  DynBuf *bytes = &w->out.dbuf;
  if (dbuf_put(bytes, code->byte_code_buf, code->byte_code_len) < 0)
    return;
  uint8_t *end = bytes->buf + bytes->size;
  for (uint8_t *at = end - code->byte_code_len; at < end; at += short_opcode_info(*at).size) {
    if (has_atom_operand(*at))
      put_u32(at + 1, index_of_atom(w, get_u32(at + 1)));
  }
}

// Writes the bodies of the functions inside it first, since their heads say where those are.
static void write_function_body(image_writer *w, JSFunctionBytecode *code) {
  for (int i = 0; i < code->cpool_count; i++) {
    if (JS_VALUE_GET_TAG(code->cpool[i]) == JS_TAG_FUNCTION_BYTECODE)
      write_function_body(w, JS_VALUE_GET_PTR(code->cpool[i]));
  }
  code->body_offset = w->out.dbuf.size;
  write_number(w, code->arg_count);
  write_number(w, code->var_count);
  write_number(w, code->var_ref_count);
  write_number(w, code->stack_size);
  write_number(w, code->cpool_count);
  write_number(w, code->byte_code_len);
  write_number(w, code->pc2line_len);
  if (code->pc2line_len > 0)
    dbuf_put(&w->out.dbuf, code->pc2line_buf, code->pc2line_len);
  write_instructions(w, code);
  for (int i = 0; i < code->arg_count + code->var_count; i++) {
    const JSVarDef *variable = &code->vardefs[i];
    write_image_atom(w, variable->var_name);
    write_number(w, variable->scope_level);
    write_number(w, variable->scope_next + 2); // the lists end in -1 or -2
    write_number(w, variable->var_ref_idx);
    write_number(w, variable->is_const | variable->is_lexical << 1 | variable->is_captured << 2 |
                        variable->var_kind << 3);
  }
  for (int i = 0; i < code->cpool_count; i++)
    write_constant(w, code->cpool[i]);
}

static void write_import_attributes(image_writer *w, JSValueConst attributes) {
  write_number(w, JS_IsObject(attributes));
  if (!JS_IsObject(attributes))
    return;
  JSObject *object = JS_VALUE_GET_OBJ(attributes);
  write_number(w, object->shape->prop_count);
  for (int i = 0; i < object->shape->prop_count; i++) {
    write_image_atom(w, get_shape_prop(object->shape)[i].atom);
    write_primitive(w, object->prop[i].u.value);
  }
}

static void write_module_tables(image_writer *w, const JSModuleDef *module) {
  write_number(w, module->has_tla);
  write_number(w, module->req_module_entries_count);
  for (int i = 0; i < module->req_module_entries_count; i++) {
    write_image_atom(w, module->req_module_entries[i].module_name);
    write_import_attributes(w, module->req_module_entries[i].attributes);
  }
  write_number(w, module->export_entries_count);
  for (int i = 0; i < module->export_entries_count; i++) {
    const JSExportEntry *entry = &module->export_entries[i];
    bool is_local = entry->export_type == JS_EXPORT_TYPE_LOCAL;
    write_number(w, entry->export_type);
    write_number(w, is_local ? entry->u.local.var_idx : entry->u.req_module_idx);
    write_image_atom(w, entry->local_name);
    write_image_atom(w, entry->export_name);
  }
  write_number(w, module->star_export_entries_count);
  for (int i = 0; i < module->star_export_entries_count; i++)
    write_number(w, module->star_export_entries[i].req_module_idx);
  write_number(w, module->import_entries_count);
  for (int i = 0; i < module->import_entries_count; i++) {
    write_number(w, module->import_entries[i].var_idx);
    write_image_atom(w, module->import_entries[i].import_name);
    write_number(w, module->import_entries[i].req_module_idx);
  }
}

// Returns where the table is.
static uint32_t write_atom_table(image_writer *w) {
  BCWriterState *out = &w->out;
  uint32_t table = out->dbuf.size;
  for (int i = 0; i < out->idx_to_atom_count; i++)
    bc_put_u32(out, 0);
  for (int i = 0; i < out->idx_to_atom_count && !dbuf_error(&out->dbuf); i++) {
    JSString *text = out->ctx->rt->atom_array[out->idx_to_atom[i]];
    assert(text->atom_type == JS_ATOM_TYPE_STRING);
    put_u32(out->dbuf.buf + table + i * sizeof(uint32_t), out->dbuf.size);
    JS_WriteString(out, text);
  }
  return table;
}

static uint8_t *write_image(JSContext *ctx, const char *source, const JSModuleDef *module,
                            JSFunctionBytecode *top, size_t *size) {
  image_writer w = {.out = {.ctx = ctx, .first_atom = JS_ATOM_END}, .source = source};
  DynBuf *bytes = &w.out.dbuf;
  image_header header = {0};
  js_dbuf_init(ctx, bytes);
  dbuf_put(bytes, (const uint8_t *)&header, sizeof header);
  write_function_body(&w, top);
  header.root = bytes->size;
  if (module != NULL)
    write_module_tables(&w, module);
  write_function_head(&w, top);
  header.atoms = write_atom_table(&w);
  header.atom_count = w.out.idx_to_atom_count;
  js_free(ctx, w.out.atom_to_idx);
  js_free(ctx, w.out.idx_to_atom);
  if (w.failed || dbuf_error(bytes) || bytes->size > UINT32_MAX) {
    if (!w.failed)
      JS_ThrowOutOfMemory(ctx);
    dbuf_free(bytes);
    return NULL;
  }
  memcpy(bytes->buf, &header, sizeof header);
  *size = bytes->size;
  uint8_t *trimmed = js_realloc_rt(ctx->rt, bytes->buf, bytes->size);
  return trimmed != NULL ? trimmed : bytes->buf;
}

uint8_t *engine_compile_image(JSContext *ctx, const char *source, size_t length, const char *name,
                              bool is_module, size_t *size) {
  int flags = JS_EVAL_FLAG_COMPILE_ONLY | EVAL_FLAG_LENDS_SOURCE |
              (is_module ? JS_EVAL_TYPE_MODULE | EVAL_FLAG_HOST_LINKS : JS_EVAL_TYPE_GLOBAL);
  JSValue compiled = JS_Eval(ctx, source, length, name, flags);
  if (JS_IsException(compiled))
    return NULL;
  JSModuleDef *module = is_module ? JS_VALUE_GET_PTR(compiled) : NULL;
  JSValueConst top = is_module ? module->func_obj : compiled;
  uint8_t *image = write_image(ctx, source, module, JS_VALUE_GET_PTR(top), size);
  JS_FreeValue(ctx, compiled);
  if (is_module)
    js_free_module_def(ctx, module);
  return image;
}
