static void multiply_limbs(JSRuntime *rt, js_limb_t *product, const js_limb_t *a, size_t a_count,
                           const js_limb_t *b, size_t b_count);
static void subtract_limbs(js_limb_t *total, const js_limb_t *term, size_t count);
