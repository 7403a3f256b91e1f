// Ends an engine in the middle of its work.

void engine_interrupt_soon(JSRuntime *engine) {
  struct list_head *link;
  list_for_each(link, &engine->context_list) {
    list_entry(link, JSContext, link)->interrupt_counter = 0;
  }
}

static bool is_hosts_class(JSClassID id) {
  return id >= JS_CLASS_INIT_COUNT;
}

static bool is_buffer_class(JSClassID id) {
  return id == JS_CLASS_ARRAY_BUFFER || id == JS_CLASS_SHARED_ARRAY_BUFFER;
}

static void finalize_each(JSRuntime *engine, bool (*is_wanted)(JSClassID id)) {
  struct list_head *link;
  list_for_each(link, &engine->gc_obj_list) {
    JSGCObjectHeader *header = list_entry(link, JSGCObjectHeader, link);
    JSObject *object = (JSObject *)header;
    if (JS_GC_TYPE(header) != JS_GC_OBJ_TYPE_JS_OBJECT || !is_wanted(object->class_id))
      continue;
    JSClassFinalizer *finalize = engine->class_array[object->class_id].finalizer;
    if (finalize != NULL)
      finalize(engine, JS_MKPTR(JS_TAG_OBJECT, object));
    object->class_id = JS_CLASS_OBJECT;
    object->u.opaque = NULL;
  }
}

void engine_finalize_all(JSRuntime *engine) {
#ifdef HAS_INCREMENTAL_COLLECTION
  abandon_collection(engine);
#endif
  // One more reference to each object keeps the list as it is, whatever the finalizers release.
  struct list_head *link;
  list_for_each(link, &engine->gc_obj_list) {
    JS_REF_COUNT(list_entry(link, JSGCObjectHeader, link))++;
  }
  engine->malloc_gc_threshold = SIZE_MAX;
  finalize_each(engine, is_hosts_class);
  finalize_each(engine, is_buffer_class);
}
