static bool has_accessor(const JSObject *object);
