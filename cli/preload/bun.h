// Bun has no libuv to take over, but as a package manager it starts programs that have.
#ifndef GYRE_PRELOAD_BUN_H
#define GYRE_PRELOAD_BUN_H

typedef enum {
  BUN_IS_NOT,   // this process is another program
  BUN_LAUNCHES, // `bun run SCRIPT`, `bun x` or `bunx`, which run no code of the user's themselves
  BUN_MAY_RUN_CODE,
} bun_role;

// By this process's arguments, and the package.json in its folder.
bun_role bun_find_role(void);

#endif
