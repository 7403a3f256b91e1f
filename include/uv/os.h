/* This process: its environment, user, title, priority and use of resources.
 *
 * Where a function takes `char *buffer, size_t *size`, *size is the capacity on entry. On success
 * it becomes the length of the string; on UV_ENOBUFS, the capacity needed. */
#ifndef UV_OS_H
#define UV_OS_H

#include "clock.h"
#include "handle.h"

typedef pid_t uv_pid_t;
typedef uid_t uv_uid_t;
typedef gid_t uv_gid_t;

typedef struct uv_env_item_s {
  char *name;
  char *value;
} uv_env_item_t;

/* No other thread may change the environment during any of these. */
UV_EXTERN int uv_os_environ(uv_env_item_t **envitems, int *count);
UV_EXTERN void uv_os_free_environ(uv_env_item_t *envitems, int count);
UV_EXTERN int uv_os_getenv(const char *name, char *buffer, size_t *size);
UV_EXTERN int uv_os_setenv(const char *name, const char *value);
UV_EXTERN int uv_os_unsetenv(const char *name);
/* $HOME, or else the folder in the user's account. */
UV_EXTERN int uv_os_homedir(char *buffer, size_t *size);
/* The first of $TMPDIR, $TMP, $TEMP and $TEMPDIR that is set, or else /tmp. */
UV_EXTERN int uv_os_tmpdir(char *buffer, size_t *size);

UV_EXTERN int uv_cwd(char *buffer, size_t *size);
UV_EXTERN int uv_chdir(const char *dir);
/* Cuts the path to fit, in place of failing. */
UV_EXTERN int uv_exepath(char *buffer, size_t *size);

typedef struct uv_passwd_s {
  char *username;
  unsigned long uid;
  unsigned long gid;
  char *shell;
  char *homedir;
} uv_passwd_t;

typedef struct uv_group_s {
  char *groupname;
  unsigned long gid;
  char **members; /* ends with a null pointer */
} uv_group_t;

/* The account of the effective user. */
UV_EXTERN int uv_os_get_passwd(uv_passwd_t *pwd);
UV_EXTERN int uv_os_get_passwd2(uv_passwd_t *pwd, uv_uid_t uid);
UV_EXTERN void uv_os_free_passwd(uv_passwd_t *pwd);
UV_EXTERN int uv_os_get_group(uv_group_t *grp, uv_uid_t gid);
UV_EXTERN void uv_os_free_group(uv_group_t *grp);

/* Takes over the memory of main's arguments to hold the title, and returns a copy of them. */
UV_EXTERN char **uv_setup_args(int argc, char **argv);
/* Both return UV_ENOBUFS before uv_setup_args. A title longer than the command line is cut. */
UV_EXTERN int uv_get_process_title(char *buffer, size_t size);
UV_EXTERN int uv_set_process_title(const char *title);

UV_EXTERN uv_pid_t uv_os_getpid(void);
UV_EXTERN uv_pid_t uv_os_getppid(void);

/* Nice values. */
#define UV_PRIORITY_LOW 19
#define UV_PRIORITY_BELOW_NORMAL 10
#define UV_PRIORITY_NORMAL 0
#define UV_PRIORITY_ABOVE_NORMAL (-7)
#define UV_PRIORITY_HIGH (-14)
#define UV_PRIORITY_HIGHEST (-20)

UV_EXTERN int uv_os_getpriority(uv_pid_t pid, int *priority);
UV_EXTERN int uv_os_setpriority(uv_pid_t pid, int priority);

/* The fields are those of getrusage(2). */
typedef struct {
  uv_timeval_t ru_utime;
  uv_timeval_t ru_stime;
  uint64_t ru_maxrss; /* KiB */
  uint64_t ru_ixrss;
  uint64_t ru_idrss;
  uint64_t ru_isrss;
  uint64_t ru_minflt;
  uint64_t ru_majflt;
  uint64_t ru_nswap;
  uint64_t ru_inblock;
  uint64_t ru_oublock;
  uint64_t ru_msgsnd;
  uint64_t ru_msgrcv;
  uint64_t ru_nsignals;
  uint64_t ru_nvcsw;
  uint64_t ru_nivcsw;
} uv_rusage_t;

UV_EXTERN int uv_getrusage(uv_rusage_t *rusage);
UV_EXTERN int uv_getrusage_thread(uv_rusage_t *rusage);
/* In bytes. */
UV_EXTERN int uv_resident_set_memory(size_t *rss);

/* Marks the descriptors that this process inherited as close-on-exec: those below 16, and any
 * that follow them without a gap. */
UV_EXTERN void uv_disable_stdio_inheritance(void);

/* The kind of handle that suits a descriptor; UV_FILE for files and devices. */
UV_EXTERN uv_handle_type uv_guess_handle(uv_file file);

/* On Linux a descriptor is its own handle, so both return their argument. */
UV_EXTERN uv_os_fd_t uv_get_osfhandle(int fd);
UV_EXTERN int uv_open_osfhandle(uv_os_fd_t os_fd);

typedef struct {
  void *handle;
  char *errmsg;
} uv_lib_t;

#define UV_DYNAMIC

/* Shared libraries. Failure is -1, which uv_dlerror explains. Call uv_dlclose even if opening
 * fails. */
UV_EXTERN int uv_dlopen(const char *filename, uv_lib_t *lib);
UV_EXTERN int uv_dlsym(uv_lib_t *lib, const char *name, void **ptr);
UV_EXTERN const char *uv_dlerror(const uv_lib_t *lib);
UV_EXTERN void uv_dlclose(uv_lib_t *lib);

#endif
