static JSValue copy_set(JSContext *ctx, JSMapState *set) {
  JSValue copy = js_map_constructor(ctx, JS_UNDEFINED, 0, NULL, MAGIC_SET);
  if (JS_IsException(copy))
    return copy;
  for (struct list_head *link = set->records.next; link != &set->records; link = link->next) {
    const JSMapRecord *record = list_entry(link, JSMapRecord, link);
    if (record->empty)
      continue;
    JSValue result = js_map_set(ctx, copy, 1, (JSValueConst[]){record->key}, MAGIC_SET);
    if (JS_IsException(result)) {
      JS_FreeValue(ctx, copy);
      return result;
    }
    JS_FreeValue(ctx, result);
  }
  return copy;
}

static int open_keys(JSContext *ctx, JSValueConst set_like, JSValueConst keys, JSValue *iterator,
                     JSValue *next) {
  *iterator = JS_Call(ctx, keys, set_like, 0, NULL);
  if (JS_IsException(*iterator))
    return -1;
  *next = JS_GetProperty(ctx, *iterator, JS_ATOM_next);
  return JS_IsException(*next) ? -1 : 0;
}
