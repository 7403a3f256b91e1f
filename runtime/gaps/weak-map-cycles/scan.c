/* To the engine a WeakMap's values are as alive as the map, so an entry whose value refers to its
 * key is never freed: `map.set(request, { request })` leaks every request.
 *
 * While the engine's collector scans for what is alive, a value here waits until its key is found.
 * One object that never dies takes over the rest of that scan when its turn comes, so as to know
 * the end, where the values that still wait are let go. */
#include <stdlib.h>

#include "gaps/gaps.h"
#include "gaps/layout.h"

/* Hooks.cmake exposes these. The second is the visitor of the scan. */
__attribute__((weak)) void engine_mark_children(JSRuntime *engine, engine_cell *cell,
                                                JS_MarkFunc *visit);
__attribute__((weak)) void engine_gc_scan_incref_child(JSRuntime *engine, engine_cell *cell);

enum {
  FIRST_CAPACITY = 256
};

typedef struct {
  engine_map_entry *entry; /* NULL once its key is found */
  size_t next;             /* in its bucket; this and `first` are indexes plus one */
  size_t first;            /* of the bucket with this slot's index */
} slot;

static slot *waiting;
static size_t count, capacity;
static JSClassGCMark *engine_mark_map;

static engine_cell *key_of(const engine_map_entry *entry) {
  return JS_VALUE_GET_PTR(entry->key);
}

static size_t *bucket_of(const engine_cell *key) {
  return &waiting[((uintptr_t)key * 0x9e3779b97f4a7c15U >> 32) & (capacity - 1)].first;
}

static void file_under_key(size_t index) {
  size_t *bucket = bucket_of(key_of(waiting[index].entry));
  waiting[index].next = *bucket;
  *bucket = index + 1;
}

static bool grow(void) {
  size_t larger = capacity == 0 ? FIRST_CAPACITY : 2 * capacity;
  slot *slots = calloc(larger, sizeof *slots), *old = waiting;
  if (slots == NULL)
    return false;
  waiting = slots;
  capacity = larger;
  for (size_t i = 0; i < count; i++) {
    waiting[i].entry = old[i].entry;
    if (waiting[i].entry != NULL)
      file_under_key(i);
  }
  free(old);
  return true;
}

static bool postpone(engine_map_entry *entry) {
  if (!JS_IsObject(entry->key) || !JS_IsObject(entry->value) || key_of(entry)->ref_count > 0)
    return false;
  if (count == capacity && !grow())
    return false;
  waiting[count].entry = entry;
  file_under_key(count++);
  return true;
}

static void mark_map(JSRuntime *engine, JSValueConst object, JS_MarkFunc *visit) {
  engine_map *map = engine_opaque(object);
  if (visit != engine_gc_scan_incref_child || map == NULL) {
    engine_mark_map(engine, object, visit);
    return;
  }
  for (engine_link *link = map->entries.next; link != &map->entries; link = link->next) {
    engine_map_entry *entry = (engine_map_entry *)((char *)link - offsetof(engine_map_entry, link));
    if (!postpone(entry))
      JS_MarkValue(engine, entry->value, visit);
  }
}

static void admit_if_key_lives(JSRuntime *engine, slot *waiter) {
  if (waiter->entry == NULL || key_of(waiter->entry)->ref_count == 0)
    return;
  JS_MarkValue(engine, waiter->entry->value, engine_gc_scan_incref_child);
  waiter->entry = NULL;
}

/* The engine's own loop, over the cells after `last`. Returns the new last. */
static engine_link *scan_after(JSRuntime *engine, engine_link *last, bool finds_keys) {
  for (engine_link *end = &((engine_runtime *)engine)->cells; last->next != end;) {
    last = last->next;
    engine_cell *cell = (engine_cell *)((char *)last - offsetof(engine_cell, link));
    cell->is_suspect = false;
    engine_mark_children(engine, cell, engine_gc_scan_incref_child);
    for (size_t i = finds_keys ? *bucket_of(cell) : 0; i > 0; i = waiting[i - 1].next)
      admit_if_key_lives(engine, &waiting[i - 1]);
  }
  return last;
}

static void finish_scan(JSRuntime *engine, JSValueConst self, JS_MarkFunc *visit) {
  if (visit != engine_gc_scan_incref_child)
    return;
  engine_link *own = &((engine_cell *)JS_VALUE_GET_PTR(self))->link;
  engine_link *last = scan_after(engine, own, false);
  for (size_t i = 0; i < count; i++)
    admit_if_key_lives(engine, &waiting[i]);
  last = scan_after(engine, last, count > 0);

  /* These references were taken off their values' counts, and are not given back. */
  for (size_t i = 0; i < count; i++) {
    if (waiting[i].entry != NULL)
      waiting[i].entry->value = JS_UNDEFINED;
  }
  free(waiting);
  waiting = NULL;
  count = capacity = 0;

  /* The engine goes on from this object, so it moves to the end. */
  if (last == own)
    return;
  own->prev->next = own->next;
  own->next->prev = own->prev;
  *own = (engine_link){.prev = last, .next = last->next};
  own->prev->next = own->next->prev = own;
}

int rt_mend_weak_maps(JSContext *ctx) {
  if (engine_mark_children == NULL || engine_gc_scan_incref_child == NULL)
    return 0;
  static JSClassID id;
  static const JSClassDef definition = {.class_name = "ScanEnd", .gc_mark = finish_scan};
  JSRuntime *engine = JS_GetRuntime(ctx);
  if (JS_NewClass(engine, JS_NewClassID(&id), &definition) < 0 ||
      JS_IsException(JS_NewObjectProtoClass(ctx, JS_NULL, id)))
    return -1;
  engine_class *weak_map = &((engine_runtime *)engine)->classes[ENGINE_CLASS_WEAK_MAP];
  engine_mark_map = weak_map->marker;
  weak_map->marker = mark_map;
  return 0;
}
