// `gyre exec -- PROGRAM`: becomes PROGRAM, with libgyre preloaded.
#include <elf.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include "cli.h"
#include "signature.h"

static const char help[] =
    "Usage: gyre exec -- PROGRAM [ARG...]\n"
    "\n"
    "Runs PROGRAM, and the programs that it starts, on libgyre in place of libuv.\n"
    "Programs that do not use libuv run as usual.\n"
    "\n"
    "  GYRE_POLLER=epoll|uring  forces one poller\n";

enum {
  MAX_INTERPRETERS = 4 // as many #! lines as the kernel follows
};

static bool lists(const char *list, const char *entry) {
  size_t length = strlen(entry);
  for (const char *at = list; (at = strstr(at, entry)) != NULL; at++) {
    if ((at == list || strchr(": ", at[-1]) != NULL) && strchr(": ", at[length]) != NULL)
      return true;
  }
  return false;
}

static void append_to(const char *variable, const char *entry) {
  const char *list = getenv(variable);
  if (list != NULL && lists(list, entry))
    return;
  if (setenv(variable, list != NULL && *list != '\0' ? cli_format("%s:%s", list, entry) : entry,
             true) != 0)
    cli_fail(EXIT_CANNOT_RUN, "cannot set %s: %m", variable);
}

static void preload(const char *name) {
  const char *folder = cli_installed("lib/gyre"), *path = cli_format("%s/%s", folder, name);
  if (access(path, R_OK) != 0)
    cli_fail(EXIT_CANNOT_RUN, "cannot read %s: %m", path);
  if (strpbrk(folder, ":;$") != NULL)
    cli_fail(EXIT_CANNOT_RUN, "the loader cannot preload from a path that holds : ; or $ (%s)",
             folder);
  // LD_PRELOAD is split at spaces, and LD_LIBRARY_PATH is not.
  bool has_space = strchr(folder, ' ') != NULL;
  if (has_space)
    append_to("LD_LIBRARY_PATH", folder);
  append_to("LD_PRELOAD", has_space ? name : path);
}

void cli_preload(bool is_scheduled, bool is_recorded) {
  preload("libgyre-preload.so");
  if (is_scheduled || is_recorded)
    preload("libgyre-output.so");
  if (is_scheduled)
    preload("libgyre-clock.so");
}

// Null if there is none, which execvp() will then report.
static const char *find_program(const char *name) {
  const char *search = getenv("PATH");
  if (strchr(name, '/') != NULL || search == NULL)
    return name;
  for (const char *end;; search = end + 1) {
    end = strchrnul(search, ':');
    char *path = cli_format("%.*s%s%s", (int)(end - search), search, end > search ? "/" : "", name);
    struct stat status;
    if (stat(path, &status) == 0 && S_ISREG(status.st_mode) && access(path, X_OK) == 0)
      return path;
    free(path);
    if (*end == '\0')
      return NULL;
  }
}

static bool uses_our_loader(const unsigned char *bytes, size_t size) {
  const Elf64_Ehdr *header = (const Elf64_Ehdr *)bytes;
  if (header->e_ident[EI_CLASS] != ELFCLASS64 || header->e_phoff > size ||
      header->e_phnum > (size - header->e_phoff) / sizeof(Elf64_Phdr))
    return false;
  for (size_t i = 0; i < header->e_phnum; i++) {
    Elf64_Phdr segment;
    memcpy(&segment, bytes + header->e_phoff + i * sizeof segment, sizeof segment);
    if (segment.p_type == PT_INTERP)
      return true;
  }
  return false;
}

// The loader ignores LD_PRELOAD in a program that gains privileges.
static bool gains_privileges(int fd, const struct stat *status) {
  return (status->st_mode & S_ISUID && status->st_uid != getuid()) ||
         (status->st_mode & S_ISGID && status->st_gid != getgid()) ||
         (getuid() != 0 && fgetxattr(fd, "security.capability", NULL, 0) > 0);
}

// Refuses a program whose libuv no preloaded code could see. Returns its interpreter, if any.
static const char *check_program(const char *path) {
  struct stat status = {0};
  int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  size_t size = fd >= 0 && fstat(fd, &status) == 0 && S_ISREG(status.st_mode) ? status.st_size : 0;
  const unsigned char *bytes =
      size > 0 ? mmap(NULL, size, PROT_READ, MAP_PRIVATE, fd, 0) : MAP_FAILED;
  if (bytes == MAP_FAILED)
    return NULL;
  if (size >= sizeof(Elf64_Ehdr) && memcmp(bytes, ELFMAG, SELFMAG) == 0) {
    bool is_privileged = gains_privileges(fd, &status);
    if ((is_privileged || !uses_our_loader(bytes, size)) &&
        (holds_libuv(bytes, size) || holds_string(bytes, size, "libuv.so.1")))
      cli_fail(EXIT_CANNOT_RUN, "cannot replace the libuv in %s: %s", path,
               is_privileged ? "it gains privileges, so the loader preloads nothing"
                             : "it is fully static, or not a 64-bit program");
    return NULL;
  }
  char first[NAME_MAX + 1], second[NAME_MAX + 1];
  int words = sscanf(cli_format("%.*s", (int)(size < NAME_MAX ? size : NAME_MAX), bytes),
                     "#! %255s%*[ ]%255[^ \t\n]", first, second);
  if (words == 2 && strcmp(basename(first), "env") == 0)
    return find_program(cli_format("%s", second));
  return words >= 1 ? cli_format("%s", first) : NULL;
}

void cli_exec(char **arguments) {
  if (*arguments != NULL && (strcmp(*arguments, "--help") == 0 || strcmp(*arguments, "-h") == 0)) {
    fputs(help, stdout);
    exit(EXIT_SUCCESS);
  }
  if (*arguments != NULL && strcmp(*arguments, "--") == 0)
    arguments++;
  else if (*arguments != NULL && **arguments == '-')
    cli_fail(EXIT_USAGE, "exec has no option %s (see gyre exec --help)", *arguments);
  if (*arguments == NULL)
    cli_fail(EXIT_USAGE, "exec needs a program to run: gyre exec -- PROGRAM [ARG...]");
  const char *poller = getenv("GYRE_POLLER");
  if (poller != NULL && *poller != '\0' && strcmp(poller, "epoll") != 0 &&
      strcmp(poller, "uring") != 0)
    cli_fail(EXIT_USAGE, "GYRE_POLLER must be epoll or uring, not '%s'", poller);

  const char *path = find_program(*arguments);
  for (int depth = 0; depth <= MAX_INTERPRETERS && path != NULL; depth++)
    path = check_program(path);
  cli_preload(getenv("GYRE_PLAN") != NULL, getenv("GYRE_RECORD") != NULL);
  execvp(*arguments, arguments);
  cli_fail(errno == ENOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_RUN, "cannot run %s: %m", *arguments);
}
