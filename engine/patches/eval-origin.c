// Such code is given a script name of two parts: the file that made it, and the origin.
static const char ORIGIN_MARK = '\x1e';

enum {
  MAX_ORIGIN_BYTES = 1024 // an eval within an eval holds the whole of the outer origin
};

static const char *eval_origin_in(const char *script) {
  const char *mark = strchr(script, ORIGIN_MARK);
  return mark != NULL ? mark + 1 : NULL;
}

static int file_length_of(const char *script) {
  return strcspn(script, (const char[]){ORIGIN_MARK, ENGINE_OFFSET_MARK, '\0'});
}

static void write_script_name(JSContext *ctx, DynBuf *script, const call_site *maker) {
  site_place place = locate_site(ctx, maker);
  JSValue name = function_name_of(ctx, maker);
  const char *name_text = JS_IsString(name) ? JS_ToCString(ctx, name) : NULL;
  if (place.script != NULL) {
    dbuf_printf(script, "%.*s%ceval at %s (", file_length_of(place.script), place.script,
                ORIGIN_MARK, name_text != NULL ? name_text : "<anonymous>");
    if (place.eval_origin == NULL)
      dbuf_printf(script, "%.*s:%d:%d)", place.file_length, place.file, place.line, place.column);
    else
      dbuf_printf(script, "%s)",
                  strlen(place.eval_origin) < MAX_ORIGIN_BYTES ? place.eval_origin : "eval");
  }
  JS_FreeCString(ctx, name_text);
  JS_FreeValue(ctx, name);
  JS_FreeCString(ctx, place.script);
}

static JSValue evaluate_with_origin(JSContext *ctx, JSValueConst receiver, const char *source,
                                    size_t length, int flags, int scope) {
  const JSStackFrame *frame = ctx->rt->current_stack_frame;
  while (frame != NULL && JS_GetFunctionBytecode(frame->cur_func) == NULL)
    frame = frame->prev_frame;
  DynBuf script;
  js_dbuf_init(ctx, &script);
  if (frame != NULL) {
    const JSFunctionBytecode *code = JS_GetFunctionBytecode(frame->cur_func);
    write_script_name(
        ctx, &script,
        &(call_site){.function = frame->cur_func, .script = code->filename, .pc = pc_of(frame)});
  }
  if (script.size == 0)
    dbuf_printf(&script, "%ceval at <anonymous> (unknown source)", ORIGIN_MARK);
  dbuf_putc(&script, '\0');
  JSValue result = dbuf_error(&script) ? JS_ThrowOutOfMemory(ctx)
                                       : JS_EvalInternal(ctx, receiver, source, length,
                                                         (const char *)script.buf, 1, flags, scope);
  dbuf_free(&script);
  return result;
}

JSAtom JS_GetScriptOrModuleName(JSContext *ctx, int n_stack_levels) {
  JSAtom script = upstream_JS_GetScriptOrModuleName(ctx, n_stack_levels);
  const char *text = script != JS_ATOM_NULL ? JS_AtomToCString(ctx, script) : NULL;
  if (text == NULL)
    return script;
  JSAtom file = JS_NewAtomLen(ctx, text, file_length_of(text));
  JS_FreeCString(ctx, text);
  JS_FreeAtom(ctx, script);
  return file;
}
