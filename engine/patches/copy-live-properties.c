static bool has_accessor(const JSObject *object) {
  for (int i = 0; i < object->shape->prop_count; i++) {
    if ((get_shape_prop(object->shape)[i].flags & JS_PROP_TMASK) == JS_PROP_GETSET)
      return true;
  }
  return false;
}
