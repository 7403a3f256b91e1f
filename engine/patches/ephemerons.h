static void mark_weak_map(JSRuntime *rt, JSValueConst map, JS_MarkFunc *visit);
