/* The little that the echo server needs of an event library. */
#ifndef LOOPBENCH_PEER_H
#define LOOPBENCH_PEER_H

/* Returns false to have the descriptor unwatched and closed. */
typedef _Bool readable_fn(int fd);

void peer_watch(int fd, readable_fn *on_readable);
void peer_run(void);
void peer_stop(void);

#endif
