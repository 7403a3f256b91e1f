// Such code is given a script name of up to three parts: the file that made it, the origin, and
// the name that it gives itself in a sourceURL comment.
static const char ORIGIN_MARK = '\x1e', URL_MARK = '\x1d';

enum {
  MAX_ORIGIN_BYTES = 1024 // an eval within an eval holds the whole of the outer origin
};

static const char *eval_origin_in(const char *script) {
  const char *mark = strchr(script, ORIGIN_MARK);
  return mark != NULL ? mark + 1 : NULL;
}

static const char *source_url_in(const char *origin, int *origin_length) {
  const char *mark = strchrnul(origin, URL_MARK);
  *origin_length = mark - origin;
  return *mark != '\0' ? mark + 1 : NULL;
}

// The comment counts if only comments follow it. Further up, it may be the text of a string.
static void write_source_url(DynBuf *script, const char *source, size_t length) {
  static const char COMMENT[] = "//# sourceURL=";
  for (const char *end = source + length, *line; end > source; end = line - (line > source)) {
    line = memrchr(source, '\n', end - source);
    line = line != NULL ? line + 1 : source;
    const char *url = memmem(line, end - line, COMMENT, sizeof COMMENT - 1);
    if (url != NULL) {
      url += sizeof COMMENT - 1;
      int url_length = strcspn(url, " \t\r\n\"'`");
      if (url_length > 0 && url + url_length + strspn(url + url_length, " \t\r") == end)
        dbuf_printf(script, "%c%.*s", URL_MARK, url_length, url);
      return;
    }
    const char *code = line + strspn(line, " \t\r");
    // The Function constructor ends the source with a line of its own.
    if (code < end && strncmp(code, "//", 2) != 0 && strcmp(code, "})") != 0)
      return;
  }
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
    else if (place.source_url != NULL)
      dbuf_printf(script, "%s)", place.source_url);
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
  write_source_url(&script, source, length);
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
