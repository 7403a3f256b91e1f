#include "bind/message/channel.h"

#include <assert.h>
#include <pthread.h>
#include <stdlib.h>

#include "core/link.h"

typedef struct letter {
  message *content;
  struct letter *next;
} letter;

struct channel_end {
  letter *first, **last;
  size_t count;
  uv_async_t *wake;
  channel_end *peer;
  bool has_lost_peer;
  channel_end *next, **link; /* among `members`, if it has a name */
  size_t name_length;
  char name[];
};

/* It guards every end. Messages are released outside it, since they may hold ends. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static channel_end *members;

static channel_end *allocate(size_t name_length) {
  channel_end *end = calloc(1, sizeof *end + name_length);
  if (end != NULL)
    end->last = &end->first;
  return end;
}

channel_end *channel_new(channel_end *peer) {
  channel_end *end = allocate(0);
  if (end != NULL && peer != NULL) {
    end->peer = peer;
    peer->peer = end;
  }
  return end;
}

channel_end *channel_new_closed(void) {
  channel_end *end = allocate(0);
  if (end != NULL)
    end->has_lost_peer = true;
  return end;
}

channel_end *channel_join(const char *name, size_t length) {
  channel_end *end = allocate(length);
  if (end == NULL)
    return NULL;
  memcpy(end->name, name, length);
  end->name_length = length;
  pthread_mutex_lock(&lock);
  RT_LINK(&members, end);
  pthread_mutex_unlock(&lock);
  return end;
}

static void wake_owner(channel_end *end) {
  if (end->wake != NULL)
    uv_async_send(end->wake);
}

void channel_watch(channel_end *end, uv_async_t *wake) {
  pthread_mutex_lock(&lock);
  end->wake = wake;
  if (end->count > 0 || end->has_lost_peer)
    wake_owner(end);
  pthread_mutex_unlock(&lock);
}

static void deliver(channel_end *to, message *posted) {
  letter *added = malloc(sizeof *added);
  /* A message that vanished would be worse. */
  if (added == NULL)
    abort();
  posted->holders++;
  *added = (letter){posted, NULL};
  *to->last = added;
  to->last = &added->next;
  to->count++;
  wake_owner(to);
}

static bool is_named(const channel_end *end, const char *name, size_t length) {
  return end->name_length == length && memcmp(end->name, name, length) == 0;
}

static int broadcast(const char *name, size_t length, const channel_end *from, message *posted) {
  int count = 0;
  for (channel_end *end = members; end != NULL; end = end->next) {
    if (end == from || !is_named(end, name, length))
      continue;
    /* No reader can have it before the lock is released. */
    posted->is_broadcast = count++ > 0;
    deliver(end, posted);
  }
  return count;
}

static void disconnect(channel_end *end) {
  if (end->peer == NULL)
    return;
  end->has_lost_peer = end->peer->has_lost_peer = true;
  wake_owner(end->peer);
  wake_owner(end);
  end->peer->peer = NULL;
  end->peer = NULL;
}

static bool carries(const message *posted, const channel_end *end) {
  for (uint32_t i = 0; i < posted->part_count; i++) {
    if (posted->parts[i].kind == PART_PORT && posted->parts[i].data == end)
      return true;
  }
  return false;
}

bool channel_post(channel_end *from, message *posted) {
  pthread_mutex_lock(&lock);
  bool is_lost = from->peer != NULL && carries(posted, from->peer);
  if (is_lost)
    disconnect(from);
  else if (from->link != NULL)
    broadcast(from->name, from->name_length, from, posted);
  else if (from->peer != NULL)
    deliver(from->peer, posted);
  pthread_mutex_unlock(&lock);
  return !is_lost;
}

int channel_post_to_group(const char *name, size_t length, message *posted) {
  pthread_mutex_lock(&lock);
  int count = broadcast(name, length, NULL, posted);
  pthread_mutex_unlock(&lock);
  return count;
}

message *channel_take(channel_end *end) {
  pthread_mutex_lock(&lock);
  letter *oldest = end->first;
  if (oldest != NULL) {
    end->first = oldest->next;
    if (--end->count == 0)
      end->last = &end->first;
  }
  pthread_mutex_unlock(&lock);
  message *content = oldest != NULL ? oldest->content : NULL;
  free(oldest);
  return content;
}

size_t channel_count(channel_end *end) {
  pthread_mutex_lock(&lock);
  size_t count = end->count;
  pthread_mutex_unlock(&lock);
  return count;
}

bool channel_has_ended(channel_end *end) {
  pthread_mutex_lock(&lock);
  bool has_ended = end->has_lost_peer && end->count == 0;
  pthread_mutex_unlock(&lock);
  return has_ended;
}

void channel_close(channel_end *end) {
  pthread_mutex_lock(&lock);
  assert(end->wake == NULL);
  disconnect(end);
  if (end->link != NULL)
    RT_UNLINK(end);
  pthread_mutex_unlock(&lock);
  for (message *unread; (unread = channel_take(end)) != NULL;)
    message_release(unread);
  free(end);
}
