#include "probe/stack.h"

#include <stdio.h>
#include <string.h>

#include "schedule/ownership.h"

enum {
  MAX_BUILTINS = 8,
  MAX_PACKAGE_FRAMES = 2,
  MAX_OWN_FRAMES = 5,
  STEP_TEXT_BYTES = 1800,
  MAX_SAMPLED_OWN_FRAMES = 12, // in a bundle, many of these turn out to be a package's
};

static bool starts_with(const probe_frame *frame, const char *start) {
  return frame->file != NULL && frame->file_length >= strlen(start) &&
         memcmp(frame->file, start, strlen(start)) == 0;
}

static bool contains(const probe_frame *frame, const char *part) {
  return memmem(frame->file, frame->file_length, part, strlen(part)) != NULL;
}

// Code that a program evaluates counts if it has been given a name, as Node-RED's function nodes
// are. Yarn's hooks do not, since they stand in for built-in modules.
static bool is_script(const probe_frame *frame) {
  return frame->file_length > 0 && !starts_with(frame, "<") &&
         !starts_with(frame, "evalmachine.") && !starts_with(frame, "wasm:") &&
         !contains(frame, "]-wrapper") && !gy_is_yarn_hook(frame->file, frame->file_length);
}

static bool is_installed(const probe_frame *frame) {
  return gy_is_installed(frame->file, frame->file_length);
}

// Returns the length, or 0 if there is no room.
static size_t format(char *text, size_t room, const probe_frame *frame) {
  const char *name = frame->name[0] != '\0' ? frame->name : "<anonymous>";
  size_t length = frame->file == NULL
                      ? snprintf(text, room, "at %s (native)\n", name)
                      : snprintf(text, room, "at %s (%.*s:%d:%d)\n", name, (int)frame->file_length,
                                 frame->file, frame->line, frame->column);
  return length < room ? length : 0;
}

static void append(probe_stack *stack, const probe_frame *frame) {
  stack->length += format(stack->text + stack->length, sizeof stack->text - stack->length, frame);
}

static bool is_loaders(const probe_frame *frame) {
  return starts_with(frame, "node:internal/modules/") || starts_with(frame, "node:module");
}

static void add_builtin(probe_stack *stack, const probe_frame *frame) {
  stack->is_loading |= is_loaders(frame);
  stack->is_console |= starts_with(frame, "node:internal/console");
  bool is_hook = starts_with(frame, "node:gyre/") || starts_with(frame, "node:internal/promise_") ||
                 starts_with(frame, "node:internal/async_hooks");
  if (is_hook || stack->own + stack->packages > 0)
    return;
  if (frame->file == NULL) {
    stack->is_then |= strcmp(frame->name, "then") == 0;
    stack->is_race |= strcmp(frame->name, "race") == 0 || strcmp(frame->name, "any") == 0;
  }
  if (stack->builtins++ < MAX_BUILTINS)
    append(stack, frame);
}

void probe_stack_release(probe_stack *stack) {
  if (stack->held_length < sizeof stack->text - stack->length) {
    memcpy(stack->text + stack->length, stack->held, stack->held_length);
    stack->length += stack->held_length;
  }
  stack->held_length = 0;
}

static void add_own(probe_stack *stack, const probe_frame *frame) {
  stack->top_is_own |= stack->packages == 0;
  probe_stack_release(stack);
  int most = stack->reads_all ? MAX_SAMPLED_OWN_FRAMES : MAX_OWN_FRAMES;
  size_t length = stack->length;
  bool has_room =
      stack->is_for_steps ? stack->left_out == 0 && length < STEP_TEXT_BYTES : stack->own < most;
  stack->own++;
  if (has_room)
    append(stack, frame);
  stack->left_out += stack->length == length;
}

static bool is_test_runners(const probe_frame *frame) {
  static const char *const folders[] = {
      "/node_modules/jest-",    "/node_modules/@jest/", "/node_modules/vitest/",
      "/node_modules/@vitest/", "/node_modules/vite/",  "/node_modules/vite-node/",
      "/node_modules/mocha/",   "/node_modules/ava/",   "/node_modules/tsx/"};
  bool is_found = starts_with(frame, "node:internal/test_runner/");
  for (size_t i = 0; i < sizeof folders / sizeof *folders; i++)
    is_found |= contains(frame, folders[i]);
  return is_found;
}

static void name_site(gy_site *site, const probe_frame *frame) {
  // A query is how loaders make a module load anew.
  const char *query = memchr(frame->file, '?', frame->file_length);
  const char *end = query != NULL ? query : frame->file + frame->file_length;
  const char *slash = memrchr(frame->file, '/', end - frame->file);
  const char *start = slash != NULL ? slash + 1 : frame->file;
  snprintf(site->text, sizeof site->text, "%.*s%s%s", (int)(end - start), start,
           frame->name[0] != '\0' ? "#" : "", frame->name);
}

// The innermost frame of the program's own names a site, or failing that a package's. A loader or a
// runner further out than the package only started it, unless it is loading code for the program.
static bool add_to_site(probe_stack *stack, const probe_frame *frame) {
  gy_site *site = stack->site;
  if (frame->file == NULL)
    return true;
  if (is_loaders(frame) || (is_test_runners(frame) && stack->packages == 0)) {
    site->is_harness = true;
    return false;
  }
  site->is_promise_step |= starts_with(frame, "node:internal/fs/promises");
  if (starts_with(frame, "node:") || !is_script(frame))
    return true;
  site->is_own = !is_installed(frame);
  if (site->is_own || stack->packages++ == 0)
    name_site(site, frame);
  return !site->is_own;
}

bool probe_stack_add(probe_stack *stack, const probe_frame *frame) {
  if (stack->site != NULL)
    return add_to_site(stack, frame) && ++stack->seen < stack->limit;
  if (frame->file == NULL || starts_with(frame, "node:")) {
    add_builtin(stack, frame);
  } else if (is_script(frame) && !is_installed(frame)) {
    add_own(stack, frame);
  } else if (is_script(frame) && stack->own == 0) {
    if (stack->packages++ < MAX_PACKAGE_FRAMES)
      append(stack, frame);
    else
      stack->held_length = format(stack->held, sizeof stack->held, frame);
  }
  return ++stack->seen < stack->limit && (stack->reads_all || stack->own < MAX_OWN_FRAMES);
}
