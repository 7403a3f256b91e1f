static void divide_limbs(JSRuntime *rt, js_limb_t *quotient, js_limb_t *a, size_t a_count,
                         const js_limb_t *b, size_t b_count);
