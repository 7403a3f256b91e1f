// The ways into an instruction, as offsets in the bytecode.
typedef struct {
  int previous; // the instruction that runs on into it, or NOWHERE
  int jumper;   // one that jumps to it, or NOWHERE
  bool has_more_jumpers;
} entrances;

typedef struct {
  JSContext *ctx;
  const JSFunctionBytecode *code;
  entrances *entrances; // by offset
  int steps_left;       // loops, and chains of any length, must not hold up the error
  DynBuf text;
} decompiler;

// A value on the stack, as it is before the instruction at `at`. Slot 0 is the top.
typedef struct {
  int at, slot;
} operand;

// The instruction that pushed a value, and which of its results that is.
typedef struct {
  int at, slot;
  bool is_tested; // by "?."
} producer;

enum {
  NOWHERE = -1,
  MAX_NAME_DEPTH = 12
};

static const char UNNAMED[] = "(intermediate value)";

static int jump_target(const uint8_t *code, int at) {
  switch (short_opcode_info(code[at]).fmt) {
  case OP_FMT_label8: return at + 1 + get_i8(code + at + 1);
  case OP_FMT_label16: return at + 1 + get_i16(code + at + 1);
  case OP_FMT_label: return at + 1 + get_i32(code + at + 1);
  default: return NOWHERE;
  }
}

static bool runs_on(int op) {
  return op != OP_goto && op != OP_goto8 && op != OP_goto16 && op != OP_return &&
         op != OP_return_undef && op != OP_return_async && op != OP_throw && op != OP_throw_error &&
         op != OP_tail_call && op != OP_tail_call_method && op != OP_ret;
}

static bool find_entrances(decompiler *d) {
  const uint8_t *code = d->code->byte_code_buf;
  int length = d->code->byte_code_len;
  if ((d->entrances = js_malloc_rt(d->ctx->rt, (length + 1) * sizeof(entrances))) == NULL)
    return false;
  for (int at = 0; at <= length; at++)
    d->entrances[at] = (entrances){NOWHERE, NOWHERE, false};
  for (int at = 0, next; at < length; at = next) {
    next = at + short_opcode_info(code[at]).size;
    if (runs_on(code[at]))
      d->entrances[next].previous = at;
    int target = jump_target(code, at);
    assert(target <= length);
    if (target != NOWHERE) {
      d->entrances[target].has_more_jumpers = d->entrances[target].jumper != NOWHERE;
      d->entrances[target].jumper = at;
    }
  }
  return true;
}

static int argument_count(const uint8_t *instruction) {
  switch (short_opcode_info(*instruction).fmt) {
  case OP_FMT_npop:
  case OP_FMT_npop_u16: return get_u16(instruction + 1);
  case OP_FMT_npopx: return *instruction - OP_call0;
  default: return 0;
  }
}

// The slot that a result had before the instruction, or NOWHERE if the instruction made it.
static int slot_before(int op, int slot) {
  switch (op) {
  case OP_dup:
  case OP_to_propkey: return 0;
  case OP_swap: return 1 - slot;
  case OP_perm3: return slot == 0 ? 0 : 3 - slot;
  case OP_get_field2: return slot == 1 ? 0 : NOWHERE;
  case OP_get_array_el2: return slot == 1 ? 1 : NOWHERE;
  default: return NOWHERE;
  }
}

static producer find_producer(decompiler *d, operand value) {
  bool is_tested = false;
  while (d->steps_left-- > 0) {
    entrances in = d->entrances[value.at];
    bool is_join = in.has_more_jumpers || (in.previous != NOWHERE && in.jumper != NOWHERE);
    value.at = in.previous != NOWHERE ? in.previous : in.jumper;
    if (value.at == NOWHERE || (is_join && value.slot == 0)) // either of two expressions
      break;
    const uint8_t *instruction = d->code->byte_code_buf + value.at;
    const JSOpCode *info = &short_opcode_info(*instruction);
    is_tested |= *instruction == OP_is_undefined_or_null && value.slot == 1;
    if (value.slot >= info->n_push)
      value.slot += info->n_pop + argument_count(instruction) - info->n_push;
    else if (slot_before(*instruction, value.slot) != NOWHERE)
      value.slot = slot_before(*instruction, value.slot);
    else
      return (producer){value.at, value.slot, is_tested};
  }
  return (producer){.at = NOWHERE};
}

static int opcode_at(const decompiler *d, int at) {
  return at != NOWHERE ? d->code->byte_code_buf[at] : OP_invalid;
}

// The variable whose value the instruction leaves, or JS_ATOM_NULL.
static JSAtom variable_of(const decompiler *d, producer source) {
  if (source.at == NOWHERE)
    return JS_ATOM_NULL;
  const JSFunctionBytecode *code = d->code;
  const uint8_t *operands = code->byte_code_buf + source.at + 1;
  int op = opcode_at(d, source.at), index;
  switch (short_opcode_info(op).fmt) {
  case OP_FMT_var_ref: return code->closure_var[get_u16(operands)].var_name;
  case OP_FMT_none_var_ref: return code->closure_var[(op - OP_get_var_ref0) % 4].var_name;
  case OP_FMT_arg: index = get_u16(operands); break;
  case OP_FMT_none_arg: index = (op - OP_get_arg0) % 4; break;
  case OP_FMT_loc: index = code->arg_count + get_u16(operands); break;
  case OP_FMT_loc8: index = code->arg_count + *operands; break;
  case OP_FMT_none_loc:
    index = code->arg_count + (op == OP_get_loc0_loc1 ? 1 - source.slot : (op - OP_get_loc0) % 4);
    break;
  default: return op == OP_get_var ? get_u32(operands) : JS_ATOM_NULL;
  }
  return code->vardefs != NULL ? code->vardefs[index].var_name : JS_ATOM_NULL;
}

// The key that the instruction reads, or JS_ATOM_NULL.
static JSAtom field_of(const decompiler *d, int at) {
  int op = opcode_at(d, at);
  if (op == OP_get_field || op == OP_get_field2)
    return get_u32(d->code->byte_code_buf + at + 1);
  return op == OP_get_length ? JS_ATOM_length : JS_ATOM_NULL;
}

static bool is_element_read(int op) {
  return op == OP_get_array_el || op == OP_get_array_el2 || op == OP_get_private_field;
}

static bool is_member_read(const decompiler *d, int at) {
  return field_of(d, at) != JS_ATOM_NULL || is_element_read(opcode_at(d, at));
}

static bool is_construction(const uint8_t *instruction) {
  return *instruction == OP_call_constructor ||
         (*instruction == OP_apply && get_u16(instruction + 1) == 1);
}

// The slot of the function that the instruction calls, or NOWHERE.
static int callee_slot(const uint8_t *instruction) {
  int op = *instruction;
  if (op == OP_apply)
    return 2;
  if (op == OP_array_from || op == OP_eval)
    return NOWHERE;
  int format = short_opcode_info(op).fmt;
  if (format != OP_FMT_npop && format != OP_FMT_npopx)
    return NOWHERE;
  return argument_count(instruction) + (op == OP_call_constructor);
}

static bool is_call_result(const decompiler *d, producer source) {
  if (source.at == NOWHERE)
    return false;
  const uint8_t *instruction = d->code->byte_code_buf + source.at;
  return callee_slot(instruction) != NOWHERE && !is_construction(instruction);
}

static void write_atom(decompiler *d, const char *prefix, JSAtom atom) {
  dbuf_printf(&d->text, "%s%s", prefix, describe_key(d->ctx, atom).text);
}

static void write_literal(decompiler *d, int at) {
  const uint8_t *operands = d->code->byte_code_buf + at + 1;
  int op = opcode_at(d, at);
  switch (op) {
  case OP_push_atom_value:
    write_atom(d, "\"", get_u32(operands));
    dbuf_putc(&d->text, '"');
    break;
  case OP_push_empty_string: dbuf_putstr(&d->text, "\"\""); break;
  case OP_undefined: write_atom(d, "", JS_ATOM_undefined); break;
  case OP_null: write_atom(d, "", JS_ATOM_null); break;
  case OP_push_true: write_atom(d, "", JS_ATOM_true); break;
  case OP_push_false: write_atom(d, "", JS_ATOM_false); break;
  case OP_push_this: write_atom(d, "", JS_ATOM_this); break;
  case OP_object: dbuf_putstr(&d->text, "{}"); break;
  case OP_array_from: dbuf_putstr(&d->text, get_u16(operands) == 0 ? "[]" : UNNAMED); break;
  case OP_push_i8: dbuf_printf(&d->text, "%d", get_i8(operands)); break;
  case OP_push_i16: dbuf_printf(&d->text, "%d", get_i16(operands)); break;
  case OP_push_i32: dbuf_printf(&d->text, "%d", get_i32(operands)); break;
  default:
    if (short_opcode_info(op).fmt == OP_FMT_none_int)
      dbuf_printf(&d->text, "%d", op - OP_push_0);
    else
      dbuf_putstr(&d->text, UNNAMED);
  }
}

static void write_expression(decompiler *d, producer source, int depth);

static void write_member(decompiler *d, int at, int depth) {
  JSAtom field = field_of(d, at);
  producer object = find_producer(d, (operand){at, field == JS_ATOM_NULL}), key = {.at = NOWHERE};
  write_expression(d, object, depth);
  if (field == JS_ATOM_NULL)
    key = find_producer(d, (operand){at, 0});
  if (opcode_at(d, key.at) == OP_push_atom_value)
    field = get_u32(d->code->byte_code_buf + key.at + 1);
  if (field != JS_ATOM_NULL) {
    write_atom(d, object.is_tested ? "?." : ".", field);
    return;
  }
  dbuf_putstr(&d->text, object.is_tested ? "?.[" : "[");
  write_expression(d, key, depth);
  dbuf_putc(&d->text, ']');
}

static void write_callee(decompiler *d, int call, int depth) {
  const uint8_t *instruction = d->code->byte_code_buf + call;
  producer callee = find_producer(d, (operand){call, callee_slot(instruction)});
  // Compilers call imports as (0, module.name)(), and only that calls a member with no receiver.
  bool has_receiver = *instruction == OP_call_method || *instruction == OP_tail_call_method ||
                      opcode_at(d, d->entrances[call].previous) == OP_perm3;
  bool is_after_comma =
      !has_receiver && !is_construction(instruction) && is_member_read(d, callee.at);
  dbuf_putstr(&d->text, is_after_comma ? "(0 , " : "");
  write_expression(d, callee, depth);
  dbuf_putstr(&d->text, is_after_comma ? ")" : "");
}

static void write_expression(decompiler *d, producer source, int depth) {
  if (source.at == NOWHERE || depth > MAX_NAME_DEPTH) {
    dbuf_putstr(&d->text, UNNAMED);
  } else if (variable_of(d, source) != JS_ATOM_NULL) {
    write_atom(d, "", variable_of(d, source));
  } else if (is_member_read(d, source.at)) {
    write_member(d, source.at, depth + 1);
  } else if (is_call_result(d, source)) {
    write_callee(d, source.at, depth + 1);
    dbuf_putstr(&d->text, "(...)");
  } else {
    write_literal(d, source.at);
  }
}

// A declaration's pattern is compiled before its initialiser, which jumps back to it. The way in
// from above brings only a placeholder.
static producer find_initialiser(decompiler *d, int pattern) {
  entrances in = d->entrances[pattern];
  if (in.jumper <= pattern || in.previous == NOWHERE ||
      opcode_at(d, find_producer(d, (operand){in.previous, 1}).at) != OP_undefined)
    return (producer){.at = NOWHERE};
  return find_producer(d, (operand){in.jumper, 0});
}

// The first key of the object pattern that starts at `at`, unless that is computed.
static JSAtom first_key_of(const decompiler *d, int at) {
  int op;
  do {
    at += short_opcode_info(opcode_at(d, at)).size;
    op = opcode_at(d, at);
  } while (op == OP_dup || op == OP_swap || op == OP_object || op == OP_null);
  return op == OP_define_field ? get_u32(d->code->byte_code_buf + at + 1) : field_of(d, at);
}

static void explain_object_pattern(decompiler *d, int at, JSValueConst value) {
  producer source = find_initialiser(d, at);
  if (source.at == NOWHERE)
    source = find_producer(d, (operand){at, 0});
  JSAtom key = first_key_of(d, at);
  description found = describe_value(d->ctx, value, PLAINLY);
  if (key != JS_ATOM_NULL && opcode_at(d, source.at) == OP_get_field2) { // within another pattern
    dbuf_printf(&d->text, "Cannot read properties of %s (reading '%s')", found.text,
                describe_key(d->ctx, key).text);
    return;
  }
  dbuf_putstr(&d->text, "Cannot destructure ");
  if (key != JS_ATOM_NULL)
    dbuf_printf(&d->text, "property '%s' of ", describe_key(d->ctx, key).text);
  dbuf_putc(&d->text, '\'');
  if (variable_of(d, source) != JS_ATOM_NULL || is_member_read(d, source.at) ||
      is_call_result(d, source))
    write_expression(d, source, 0);
  else
    dbuf_putstr(&d->text, describe_value(d->ctx, value, WITH_TYPE).text);
  dbuf_printf(&d->text, "' as it is %s.", found.text);
}

static void explain_iteration(decompiler *d, int at, JSValueConst value) {
  const char *kind = opcode_at(d, at) == OP_for_await_of_start ? "async iterable" : "iterable";
  producer source = find_initialiser(d, at);
  bool is_pattern = source.at != NOWHERE;
  if (!is_pattern)
    source = find_producer(d, (operand){at, 0});
  if (is_call_result(d, source)) {
    write_callee(d, source.at, 0);
    dbuf_printf(&d->text, " is not a function or its return value is not %s", kind);
  } else if (variable_of(d, source) != JS_ATOM_NULL ||
             (!is_pattern && is_member_read(d, source.at))) {
    write_expression(d, source, 0);
    dbuf_printf(&d->text, " is not %s", kind);
  } else {
    throw_not_iterable(d->ctx, value);
  }
}

static bool pending_error_says(JSContext *ctx, const char *words) {
  JSValueConst message = peek_property(ctx->rt->current_exception, JS_ATOM_message);
  if (JS_VALUE_GET_TAG(message) != JS_TAG_STRING)
    return false;
  JSString *string = JS_VALUE_GET_STRING(message);
  return !string->is_wide_char && memmem(str8(string), string->len, words, strlen(words)) != NULL;
}

// Whether the instruction threw because of the kind of its operand, which is then still on the
// stack.
static bool has_unfit_operand(JSContext *ctx, const uint8_t *instruction, const JSValue *sp) {
  int op = *instruction, callee = callee_slot(instruction);
  if (callee != NOWHERE)
    return is_construction(instruction) ? !JS_IsConstructor(ctx, sp[-1 - callee])
                                        : !JS_IsFunction(ctx, sp[-1 - callee]);
  if (op != OP_to_object && op != OP_for_of_start && op != OP_for_await_of_start && op != OP_append)
    return false;
  return JS_IsUndefined(sp[-1]) || JS_IsNull(sp[-1]) || pending_error_says(ctx, " is not iterable");
}

static void explain_operand(decompiler *d, int at, const JSValue *sp) {
  const uint8_t *instruction = d->code->byte_code_buf + at;
  if (callee_slot(instruction) != NOWHERE) {
    write_callee(d, at, 0);
    dbuf_printf(&d->text, " is not a %s",
                is_construction(instruction) ? "constructor" : "function");
  } else if (*instruction == OP_to_object) {
    explain_object_pattern(d, at, sp[-1]);
  } else {
    explain_iteration(d, at, sp[-1]);
  }
}

static no_inline void name_failed_operand(JSContext *ctx, const JSFunctionBytecode *code,
                                          const uint8_t *pc, const JSValue *sp) {
  JSValueConst error = ctx->rt->current_exception;
  if (!JS_IsError(error) || JS_VALUE_GET_OBJ(error)->shape->proto !=
                                JS_VALUE_GET_OBJ(ctx->native_error_proto[JS_TYPE_ERROR]))
    return;
  const uint8_t *instruction = code->byte_code_buf;
  while (instruction + short_opcode_info(*instruction).size < pc)
    instruction += short_opcode_info(*instruction).size;

  if (*instruction >= OP_mul && *instruction <= OP_pow && pending_error_says(ctx, "a BigInt value"))
    JS_ThrowTypeError(ctx, "Cannot mix BigInt and other types, use explicit conversions");
  decompiler d = {.ctx = ctx, .code = code, .steps_left = 4 * code->byte_code_len};
  if (!has_unfit_operand(ctx, instruction, sp) || !find_entrances(&d))
    return;
  js_dbuf_init(ctx, &d.text);
  explain_operand(&d, instruction - code->byte_code_buf, sp);
  if (d.text.size > 0 && dbuf_putc(&d.text, '\0') == 0 && !dbuf_error(&d.text)) {
    JSValue named = JS_MakeError2(ctx, JS_TYPE_ERROR, false, (const char *)d.text.buf);
    if (!JS_IsException(named))
      JS_Throw(ctx, named);
  }
  dbuf_free(&d.text);
  js_free_rt(ctx->rt, d.entrances);
}
