static bool throw_explained_absence(JSContext *ctx, JSAtom name);
