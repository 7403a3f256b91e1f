/* The queues between ports. These functions may be called on any thread, and touch no engine. An
 * end belongs to a port, or to a message that carries it. Those that make one return NULL if there
 * is no memory. */
#ifndef RT_BIND_MESSAGE_CHANNEL_H
#define RT_BIND_MESSAGE_CHANNEL_H

#include "bind/message/message.h"

/* The other end of `peer`, or with NULL, the first of two. */
channel_end *channel_new(channel_end *peer);
/* An end whose peer has gone. */
channel_end *channel_new_closed(void);
/* An end that receives what the others of that name post. */
channel_end *channel_join(const char *name, size_t length);

/* `wake` is sent whenever there is news. It is NULL while the end has no port. */
void channel_watch(channel_end *end, uv_async_t *wake);

/* Returns false, and closes the channel, if the message carries the end that it is for. */
bool channel_post(channel_end *from, message *posted);
/* Returns how many ends it reached. */
int channel_post_to_group(const char *name, size_t length, message *posted);

/* The oldest message, or NULL. */
message *channel_take(channel_end *end);
size_t channel_count(channel_end *end);
/* Whether the peer has gone, and left no message. */
bool channel_has_ended(channel_end *end);

/* Frees the end and its messages, and tells the peer. */
void channel_close(channel_end *end);

#endif
