/* The engine frees cycles only by going through its whole heap, and lets that grow by half in
 * between. A server leaves a few cycles behind for each request, and so would forever be working in
 * memory that no cache holds. This frees the newest cycles while they are still warm.
 *
 * The method is trial deletion, which is sound for any set of cells: take away the references that
 * they hold, and whatever is still referred to must be reachable from outside the set. */
#include "gaps/gaps.h"
#include "gaps/layout.h"

/* Hooks.cmake exposes these, unless the engine's compiler has inlined them. */
__attribute__((weak)) void engine_mark_children(JSRuntime *engine, engine_cell *cell,
                                                JS_MarkFunc *visit);
__attribute__((weak)) void engine_gc_free_cycles(JSRuntime *engine);

enum {
  MOST_SUSPECTS = 16384 /* bounds the pause; older cells wait for the engine's own collection */
};

/* An object that never dies. The engine adds cells at the end of its list, so the young follow it.
 */
static engine_cell *boundary;
static bool found_orphan;

static engine_cell *cell_at(engine_link *link) {
  return (engine_cell *)((char *)link - offsetof(engine_cell, link));
}

static void move_to_end(engine_link *list, engine_cell *cell) {
  engine_link *link = &cell->link;
  link->prev->next = link->next;
  link->next->prev = link->prev;
  *link = (engine_link){.prev = list->prev, .next = list};
  list->prev->next = link;
  list->prev = link;
}

/* Visits the references of every cell after `start`, also of those that `visit` appends. */
static void visit_from(engine_runtime *engine, engine_link *start, engine_link *list,
                       JS_MarkFunc *visit) {
  for (engine_link *link = start->next; link != list; link = link->next)
    engine_mark_children((JSRuntime *)engine, cell_at(link), visit);
}

static void visit_suspects(engine_runtime *engine, JS_MarkFunc *visit) {
  visit_from(engine, &engine->suspects, &engine->suspects, visit);
}

static void suspect(engine_runtime *engine, engine_cell *cell) {
  cell->is_suspect = true;
  move_to_end(&engine->suspects, cell);
}

static void acquit(engine_runtime *engine, engine_cell *cell) {
  cell->is_suspect = false;
  move_to_end(&engine->cells, cell);
}

static void take_away(JSRuntime *engine, engine_cell *target) {
  target->ref_count--;
}

static void take_away_and_adopt(JSRuntime *engine, engine_cell *target) {
  if (--target->ref_count == 0 && !target->is_suspect)
    suspect((engine_runtime *)engine, target);
}

static void give_back_and_acquit(JSRuntime *engine, engine_cell *target) {
  target->ref_count++;
  if (target->is_suspect)
    acquit((engine_runtime *)engine, target);
}

static void give_back(JSRuntime *engine, engine_cell *target) {
  if (target->ref_count++ == 0 && !target->is_suspect)
    found_orphan = true;
}

static void suspect_young(engine_runtime *engine) {
  engine->suspects = (engine_link){&engine->suspects, &engine->suspects};
  for (int i = 0; i < MOST_SUSPECTS && engine->cells.prev != &boundary->link; i++) {
    engine_cell *cell = cell_at(engine->cells.prev);
    suspect(engine, cell);
    engine_mark_children((JSRuntime *)engine, cell, take_away);
  }
}

static void acquit_reachable(engine_runtime *engine) {
  engine_link *last_old = engine->cells.prev;
  for (engine_link *next, *link = engine->suspects.next; link != &engine->suspects; link = next) {
    next = link->next;
    if (cell_at(link)->ref_count > 0)
      acquit(engine, cell_at(link));
  }
  visit_from(engine, last_old, &engine->cells, give_back_and_acquit);
}

/* An orphan is an older cell that only garbage refers to. The engine cannot free it in passing
 * while it frees cycles, so it has to go with them. */
static void free_suspects(engine_runtime *engine) {
  found_orphan = false;
  visit_suspects(engine, give_back);
  if (found_orphan) {
    visit_suspects(engine, take_away_and_adopt);
    visit_suspects(engine, give_back);
  }
  engine_gc_free_cycles((JSRuntime *)engine);
}

void rt_collect_young_cycles(JSContext *ctx) {
  engine_runtime *engine = (engine_runtime *)JS_GetRuntime(ctx);
  if (engine_mark_children == NULL || engine_gc_free_cycles == NULL)
    return;
  if (boundary == NULL) {
    boundary = JS_VALUE_GET_PTR(JS_NewObjectProto(ctx, JS_NULL));
    return;
  }
  suspect_young(engine);
  acquit_reachable(engine);
  free_suspects(engine);
  move_to_end(&engine->cells, boundary);
}
