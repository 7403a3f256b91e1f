#include "record/notice.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

static struct sockaddr_un address = {.sun_family = AF_UNIX};
static char secret[64];

// GYRE_NOTICES is "NAME:SECRET". The name is in the abstract namespace, which has no permissions.
void gy_notice_start(void) {
  const char *value = secure_getenv("GYRE_NOTICES");
  if (value != NULL)
    sscanf(value, "%100[^:]:%63s", address.sun_path + 1, secret);
}

bool gy_notice_send(const char *line, size_t length) {
  if (secret[0] == '\0')
    return false;
  struct iovec parts[] = {{secret, strlen(secret)}, {(char *)line, length}};
  struct msghdr message = {
      .msg_name = &address,
      .msg_namelen = offsetof(struct sockaddr_un, sun_path) + 1 + strlen(address.sun_path + 1),
      .msg_iov = parts,
      .msg_iovlen = 2,
  };
  // A failure has nobody to go to: standard error is the program's.
  int fd = socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0);
  if (fd >= 0) {
    sendmsg(fd, &message, MSG_DONTWAIT | MSG_NOSIGNAL);
    close(fd);
  }
  return true;
}

bool gy_notice_shut_out(int error) {
  char line[NAME_MAX + 128];
  int length = snprintf(line, NAME_MAX, "%.200s", program_invocation_short_name);
  for (char *separator; (separator = strpbrk(line, "\t\n")) != NULL;)
    *separator = ' ';
  char *reason = line + length;
  size_t room = sizeof line - length;
  if (error == EACCES)
    snprintf(reason, room, "\tit runs as user %u, who may not use the tool's folder\n", geteuid());
  else
    snprintf(reason, room, "\tit cannot use the tool's folder (%.60s)\n", strerror(error));
  return gy_notice_send(line, strlen(line));
}
