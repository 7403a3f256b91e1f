// Per-loop state of the layers above the loop, made when first needed.
#ifndef GYRE_LOOP_PART_H
#define GYRE_LOOP_PART_H

#include "uv.h"

// Parts are renewed after a fork in this order, and closed in the opposite one.
typedef enum {
  GY_PART_POOL,
  GY_PART_SIGNALS,
  GY_PART_PROCESSES,
  GY_PART_FS_EVENTS,
  GY_PART_LISTENERS,
  GY_PART_COUNT
} gy_part_id;

// The functions are all optional.
typedef struct {
  gy_part_id id;
  size_t size;
  // Sets up zeroed state. If it fails, it leaves nothing for `close` to do.
  int (*open)(uv_loop_t *loop, void *state);
  // Called by uv_loop_close(), which then frees the state.
  void (*close)(uv_loop_t *loop, void *state);
  // Called in the child by uv_loop_fork(), once the loop has a poller of its own again.
  int (*fork)(uv_loop_t *loop, void *state);
} gy_part_type;

// The part's state, or NULL if it has not been made.
void *gy_loop_part(const uv_loop_t *loop, gy_part_id id);

// Makes the part unless it exists. Returns 0 or an error.
int gy_loop_need_part(uv_loop_t *loop, const gy_part_type *type);

#endif
