void engine_watch_collections(JSRuntime *engine, void (*watch)(bool has_ended)) {
  engine->watch_collection = watch;
}

void JS_RunGC(JSRuntime *rt) {
  if (rt->watch_collection != NULL)
    rt->watch_collection(false);
  upstream_JS_RunGC(rt);
  if (rt->watch_collection != NULL)
    rt->watch_collection(true);
}
