// Facts about the process and the machine, compared with what the C library says.
#include <dlfcn.h>
#include <grp.h>
#include <limits.h>
#include <sched.h>
#include <sys/mount.h>
#include <sys/sysinfo.h>
#include <sys/utsname.h>

#include "support.h"

static char text[PATH_MAX];
static size_t size;

// Calls a function that returns a string through a buffer and its size.
#define GET(function, ...)                                                                         \
  (size = sizeof text, function(__VA_ARGS__ text, &size) == 0 ? text : NULL)

TEST(the_environment_is_read_and_changed) {
  CHECK_OK(clearenv() || uv_os_setenv("HOME", "/a=b") || uv_os_setenv("TMPDIR", "/scratch/"));
  CHECK_STR(GET(uv_os_getenv, "HOME", ), "/a=b");
  CHECK_STR(GET(uv_os_homedir, ), "/a=b");
  CHECK_STR(GET(uv_os_tmpdir, ), "/scratch");
  size = 4;
  CHECK_EQ(uv_os_getenv("HOME", text, &size), UV_ENOBUFS);
  CHECK_EQ(size, 5);
  uv_env_item_t *items;
  int count;
  CHECK_OK(uv_os_unsetenv("TMPDIR"));
  CHECK_OK(uv_os_environ(&items, &count));
  CHECK(count == 1 && strcmp(items->name, "HOME") == 0 && strcmp(items->value, "/a=b") == 0);
  uv_os_free_environ(items, count);
  CHECK_EQ(uv_os_getenv("TMPDIR", text, &size), UV_ENOENT);
  CHECK_OK(uv_os_unsetenv("HOME") || uv_chdir("/usr"));
  CHECK_STR(GET(uv_os_homedir, ), getpwuid(geteuid())->pw_dir);
  CHECK_STR(GET(uv_os_tmpdir, ), "/tmp");
  CHECK_STR(GET(uv_cwd, ), "/usr");
  CHECK_EQ(uv_chdir("missing"), UV_ENOENT);
  CHECK_STR(GET(uv_exepath, ), realpath("/proc/self/exe", (char[PATH_MAX]){0}));
}

TEST(accounts_match_the_system) {
  uv_passwd_t user;
  uv_group_t group;
  CHECK_OK(uv_os_get_passwd(&user));
  CHECK_STR(user.username, getpwuid(geteuid())->pw_name);
  uv_os_free_passwd(&user);
  CHECK_EQ(uv_os_get_passwd2(&user, 1234567), UV_ENOENT);
  CHECK_OK(uv_os_get_group(&group, 0));
  CHECK_STR(group.groupname, getgrgid(0)->gr_name);
  uv_os_free_group(&group);
  CHECK(uv_os_getpid() == getpid() && uv_os_getppid() == getppid());
}

TEST(the_machine_is_described) {
  uv_utsname_t names;
  struct utsname expected;
  struct sysinfo facts;
  CHECK_OK(uv_os_uname(&names) || uname(&expected) || sysinfo(&facts));
  CHECK_STR(names.release, expected.release);
  CHECK_STR(GET(uv_os_gethostname, ), expected.nodename);
  double uptime, load[3] = {-1, -1, -1};
  CHECK_OK(uv_uptime(&uptime));
  CHECK(uptime > facts.uptime - 2 && uptime < facts.uptime + 60);
  uv_loadavg(load);
  CHECK(load[0] >= 0 && load[2] >= 0);
  uint64_t total = uv_get_total_memory(), limit = uv_get_constrained_memory();
  CHECK(total > 0 && uv_get_free_memory() <= total &&
        uv_get_available_memory() <= MAX(total, limit));
  uv_cpu_info_t *cpus;
  int count;
  CHECK_OK(uv_cpu_info(&cpus, &count));
  CHECK(count == get_nprocs() && cpus->model[0] != '\0' && cpus->cpu_times.idle > 0);
  uv_free_cpu_info(cpus, count);
}

GYRE_TEST(an_arm64_processor_is_named_by_its_part) {
  write_file("cpuinfo", "processor\t: 0\nCPU implementer\t: 0x41\nCPU part\t: 0xd0b\n");
  if (unshare(CLONE_NEWUSER | CLONE_NEWNS) != 0)
    SKIP("mount namespaces are not allowed here");
  CHECK_OK(mount("cpuinfo", "/proc/cpuinfo", NULL, MS_BIND, NULL));
  uv_cpu_info_t *cpus;
  int count;
  CHECK_OK(uv_cpu_info(&cpus, &count));
  CHECK_STR(cpus->model, "Cortex-A76");
  uv_free_cpu_info(cpus, count);
}

TEST(interfaces_are_listed) {
  enter_private_network();
  uv_interface_address_t *addresses;
  int count;
  CHECK_OK(uv_interface_addresses(&addresses, &count) ||
           uv_ip4_name(&addresses->netmask.netmask4, text, sizeof text));
  CHECK(count >= 1 && addresses->is_internal && strcmp(addresses->name, "lo") == 0);
  CHECK_STR(text, "255.0.0.0");
  uv_free_interface_addresses(addresses, count);
  CHECK_STR(GET(uv_if_indextoname, 1, ), "lo");
  CHECK_STR(GET(uv_if_indextoiid, 1, ), "lo");
}

TEST(clocks_and_usage_advance) {
  uv_timespec64_t monotonic;
  uv_timeval64_t wall;
  uint64_t start_ns = uv_hrtime();
  uv_sleep(5);
  CHECK_OK(uv_clock_gettime(UV_CLOCK_MONOTONIC, &monotonic) || uv_gettimeofday(&wall));
  CHECK((uint64_t)monotonic.tv_sec * 1000000000 + monotonic.tv_nsec >= start_ns + 5000000);
  CHECK(labs(wall.tv_sec - time(NULL)) < 60);
  uv_rusage_t process, thread;
  CHECK_OK(uv_getrusage_thread(&thread) || uv_getrusage(&process) || uv_resident_set_memory(&size));
  CHECK(process.ru_maxrss > 0 && process.ru_minflt >= thread.ru_minflt && size > 4096);
}

TEST(the_title_replaces_the_command_line) {
  CHECK_EQ(uv_set_process_title("early"), UV_ENOBUFS);
  char **copy = uv_setup_args(test_argc, test_argv);
  CHECK_OK(uv_set_process_title("title") || uv_get_process_title(text, sizeof text));
  CHECK_STR(text, "title");
  CHECK_STR(read_file("/proc/self/cmdline"), "title");
  CHECK(strstr(copy[0], "lib-tests") != NULL);
  CHECK_EQ(uv_get_process_title(text, 3), UV_ENOBUFS);
}

TEST(descriptors_are_recognised) {
  int ends[2];
  CHECK_OK(pipe(ends));
  CHECK(uv_guess_handle(ends[0]) == UV_NAMED_PIPE && uv_guess_handle(STDIN_FILENO) == UV_FILE);
  CHECK_EQ(uv_guess_handle(-1), UV_UNKNOWN_HANDLE);
  CHECK_EQ(uv_open_osfhandle(uv_get_osfhandle(ends[0])), ends[0]);
  uv_disable_stdio_inheritance();
  CHECK_EQ(fcntl(ends[1], F_GETFD), FD_CLOEXEC);
}

TEST(libraries_are_loaded) {
  uv_lib_t library;
  double (*root)(double);
  CHECK_EQ(uv_dlopen("./missing.so", &library), -1);
  CHECK(strstr(uv_dlerror(&library), "missing.so") != NULL);
  uv_dlclose(&library);
  CHECK_OK(uv_dlopen("libm.so.6", &library));
  CHECK_OK(uv_dlsym(&library, "sqrt", (void **)&root));
  CHECK(root(9) == 3);
  CHECK_EQ(uv_dlsym(&library, "missing", (void **)&root), -1);
  uv_dlclose(&library);
}

// As a binding for another language loads it. A copy is new to the loader.
TEST(this_library_can_be_loaded_late) {
  Dl_info place;
  uv_fs_t req;
  uv_lib_t library;
  CHECK(dladdr(dlsym(RTLD_NEXT, "uv_run"), &place) != 0);
  CHECK_OK(uv_fs_copyfile(NULL, &req, place.dli_fname, "copy.so", 0, NULL));
  uv_dlopen("./copy.so", &library);
  CHECK_STR(uv_dlerror(&library), "no error");
  uv_dlclose(&library);
}
