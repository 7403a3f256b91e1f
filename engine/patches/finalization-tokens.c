// The engine sees a ticket in place of each token, and a WeakMap leads from token to ticket. A
// ticket is an array of one number: how many of its callbacks are still to come. In place of the
// held value the engine gets an array of that and the ticket.

static JSValue *elements_of(JSValueConst array) {
  assert(JS_VALUE_GET_OBJ(array)->fast_array);
  return JS_VALUE_GET_OBJ(array)->u.array.u.values;
}

// Returns the number as it was.
static int change_ticket(JSValueConst ticket, int change) {
  int count = JS_VALUE_GET_INT(elements_of(ticket)[0]);
  elements_of(ticket)[0] = js_int32(max_int(count + change, 0));
  return count;
}

static JSValue ticket_for(JSContext *ctx, JSFinalizationRegistryData *registry,
                          JSValueConst token) {
  if (!JS_IsObject(registry->tickets)) {
    JSValue tickets = js_map_constructor(ctx, JS_UNDEFINED, 0, NULL, MAGIC_WEAK);
    if (JS_IsException(tickets))
      return tickets;
    registry->tickets = tickets;
  }
  JSValue ticket = js_map_get(ctx, registry->tickets, 1, &token, MAGIC_WEAK);
  if (!JS_IsUndefined(ticket))
    return ticket;
  ticket = JS_NewArrayFrom(ctx, 1, (JSValue[]){js_int32(0)});
  if (JS_IsException(ticket))
    return ticket;
  JSValue map = js_map_set(ctx, registry->tickets, 2, (JSValueConst[]){token, ticket}, MAGIC_WEAK);
  if (!check_exception_free(ctx, map))
    return ticket;
  JS_FreeValue(ctx, ticket);
  return JS_EXCEPTION;
}

static JSValue js_finrec_register(JSContext *ctx, JSValueConst this_val, int argc,
                                  JSValueConst *argv) {
  JSFinalizationRegistryData *registry = JS_GetOpaque(this_val, JS_CLASS_FINALIZATION_REGISTRY);
  JSValueConst token = argc > 2 ? argv[2] : JS_UNDEFINED;
  bool has_token = !JS_IsUndefined(token);
  // The engine registers none of these.
  if (registry == NULL || js_same_value(ctx, argv[0], argv[1]) ||
      (has_token && !is_valid_weakref_target(token)))
    return upstream_js_finrec_register(ctx, this_val, argc, argv);

  JSValue ticket = has_token ? ticket_for(ctx, registry, token) : JS_UNDEFINED;
  if (JS_IsException(ticket))
    return ticket;
  JSValue held = JS_NewArrayFrom(ctx, 2, (JSValue[]){js_dup(argv[1]), ticket});
  if (JS_IsException(held))
    return held;
  JSValue result =
      upstream_js_finrec_register(ctx, this_val, 3, (JSValueConst[]){argv[0], held, ticket});
  if (has_token && !JS_IsException(result))
    change_ticket(ticket, 1);
  JS_FreeValue(ctx, held);
  return result;
}

static JSValue js_finrec_unregister(JSContext *ctx, JSValueConst this_val, int argc,
                                    JSValueConst *argv) {
  JSFinalizationRegistryData *registry = JS_GetOpaque(this_val, JS_CLASS_FINALIZATION_REGISTRY);
  if (registry == NULL || !is_valid_weakref_target(argv[0]))
    return upstream_js_finrec_unregister(ctx, this_val, argc, argv);
  if (!JS_IsObject(registry->tickets))
    return JS_FALSE;
  JSValue ticket = js_map_get(ctx, registry->tickets, 1, argv, MAGIC_WEAK);
  if (!JS_IsObject(ticket))
    return JS_FALSE;
  js_map_delete(ctx, registry->tickets, 1, argv, MAGIC_WEAK);
  upstream_js_finrec_unregister(ctx, this_val, 1, &ticket);
  bool was_pending = change_ticket(ticket, -INT32_MAX) > 0;
  JS_FreeValue(ctx, ticket);
  return js_bool(was_pending);
}

static JSValue js_finrec_job(JSContext *ctx, int argc, JSValueConst *argv) {
  JSValueConst held = elements_of(argv[1])[0], ticket = elements_of(argv[1])[1];
  if (JS_IsObject(ticket) && change_ticket(ticket, -1) == 0)
    return JS_UNDEFINED;
  return upstream_js_finrec_job(ctx, 2, (JSValueConst[]){argv[0], held});
}
