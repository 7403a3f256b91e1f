/* Messages: values in a form that belongs to no engine, and the ports that they travel through. */
#ifndef RT_BIND_MESSAGE_MESSAGE_H
#define RT_BIND_MESSAGE_MESSAGE_H

#include <stdatomic.h>

#include "core/runtime.h"

/* One end of a channel, which any thread may own. See channel.h. */
typedef struct channel_end channel_end;

/* What a message holds apart from its bytes. */
typedef struct {
  enum {
    PART_BYTES,  /* from malloc */
    PART_SHARED, /* of core/shared.h */
    PART_PORT,   /* a channel_end */
  } kind;
  void *data; /* NULL once a reader has taken it */
  size_t length;
} message_part;

typedef struct {
  atomic_int holders;
  uint8_t *bytes;
  size_t length;
  message_part *parts;
  uint32_t part_count;
  bool is_broadcast; /* it has several readers, so none may take a part */
} message;

/* Each value in `bytes` begins with one of these. */
typedef enum {
  TAG_IMMEDIATE, /* a JSValue that points to nothing */
  TAG_LATIN1,    /* a count, and the units */
  TAG_UTF16,     /* the same */
  TAG_OBJECT,    /* keys and values, to TAG_END */
  TAG_ARRAY,     /* a length, a count of elements, those, and then as an object */
  TAG_PART,      /* an index into `parts` */
  TAG_DESCRIBED, /* a kind, a shell and contents; see message.d.ts */
  TAG_REPEAT,    /* the number of an earlier value of the last four sorts */
  TAG_HOLE,
  TAG_END,
} message_tag;

/* write.c. Ports in the value leave this thread. */
message *message_write(JSContext *ctx, JSValueConst value, JSValueConst describe, bool asks_always);

/* read.c */
JSValue message_read(JSContext *ctx, message *source, JSValueConst create, JSValueConst fill);

/* message.c */
extern rt_class message_class;
void message_release(message *self);
/* A Message object, which TAKES the caller's hold. */
JSValue message_wrap(JSContext *ctx, message *self);
/* Borrowed. Throws unless `value` is a Message. */
message *message_unwrap(JSContext *ctx, JSValueConst value);

/* port.c */
extern rt_class port_class;
/* A Port object, which TAKES `end`. */
JSValue port_new(JSContext *ctx, channel_end *end);
/* Closes an open port, and returns its end of the channel, still connected. */
channel_end *port_detach(rt_handle *handle);
JSCFunction port_new_pair, port_join_group, port_post_to_group;

#endif
