#define HAS_INCREMENTAL_COLLECTION

static inline uint32_t *tally_of(JSGCObjectHeader *cell, JSGCObjectTypeEnum type);
// Puts every cell back on gc_obj_list.
static void abandon_collection(JSRuntime *rt);
