#include <errno.h>
#include <grp.h>
#include <pwd.h>
#include <unistd.h>

#include "bind/process/parts.h"

typedef enum {
  USER,
  EFFECTIVE_USER,
  GROUP,
  EFFECTIVE_GROUP
} identity;

static JSValue status_of(JSContext *ctx, int result) {
  return JS_NewInt32(ctx, result < 0 ? -errno : 0);
}

static JSValue get_id(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv, int which) {
  static uid_t (*const getters[])(void) = {getuid, geteuid, getgid, getegid};
  return JS_NewUint32(ctx, getters[which]());
}

static JSValue set_id(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv, int which) {
  static int (*const setters[])(uid_t) = {setuid, seteuid, setgid, setegid};
  uint32_t id;
  return rt_to_uint32(ctx, argv[0], &id) < 0 ? JS_EXCEPTION : status_of(ctx, setters[which](id));
}

static JSValue get_groups(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv) {
  int count = getgroups(0, NULL);
  gid_t *ids = js_malloc(ctx, (count + 1) * sizeof *ids);
  if (ids == NULL)
    return JS_EXCEPTION;
  count = getgroups(count, ids);
  JSValue list = JS_NewArray(ctx);
  bool failed = false;
  for (int i = 0; i < count && !failed; i++) {
    failed = rt_set_index(ctx, list, i, JS_NewUint32(ctx, ids[i]));
  }
  js_free(ctx, ids);
  return rt_unless_failed(ctx, list, failed);
}

static JSValue set_groups(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv) {
  rt_bytes ids;
  if (rt_to_bytes(ctx, argv[0], &ids) < 0)
    return JS_EXCEPTION;
  return status_of(ctx, setgroups(ids.length / sizeof(gid_t), (const gid_t *)ids.data));
}

static JSValue init_groups(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv) {
  uint32_t user, group;
  if (rt_to_uint32(ctx, argv[0], &user) < 0 || rt_to_uint32(ctx, argv[1], &group) < 0) {
    return JS_EXCEPTION;
  }
  const struct passwd *account = getpwuid(user);
  if (account == NULL)
    return JS_NewInt32(ctx, UV_ENOENT);
  return status_of(ctx, initgroups(account->pw_name, group));
}

static JSValue look_up(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv, int which) {
  const char *name = rt_to_cstring(ctx, argv[0]);
  if (name == NULL)
    return JS_EXCEPTION;
  const struct passwd *user = which == USER ? getpwnam(name) : NULL;
  const struct group *group = which == GROUP ? getgrnam(name) : NULL;
  JS_FreeCString(ctx, name);
  if (user != NULL)
    return JS_NewUint32(ctx, user->pw_uid);
  return group != NULL ? JS_NewUint32(ctx, group->gr_gid) : JS_UNDEFINED;
}

static const JSCFunctionListEntry functions[] = {
    JS_CFUNC_MAGIC_DEF("getuid", 0, get_id, USER),
    JS_CFUNC_MAGIC_DEF("geteuid", 0, get_id, EFFECTIVE_USER),
    JS_CFUNC_MAGIC_DEF("getgid", 0, get_id, GROUP),
    JS_CFUNC_MAGIC_DEF("getegid", 0, get_id, EFFECTIVE_GROUP),
    JS_CFUNC_MAGIC_DEF("setuid", 1, set_id, USER),
    JS_CFUNC_MAGIC_DEF("seteuid", 1, set_id, EFFECTIVE_USER),
    JS_CFUNC_MAGIC_DEF("setgid", 1, set_id, GROUP),
    JS_CFUNC_MAGIC_DEF("setegid", 1, set_id, EFFECTIVE_GROUP),
    JS_CFUNC_DEF("getgroups", 0, get_groups),
    JS_CFUNC_DEF("setgroups", 1, set_groups),
    JS_CFUNC_DEF("initgroups", 2, init_groups),
    JS_CFUNC_MAGIC_DEF("userId", 1, look_up, USER),
    JS_CFUNC_MAGIC_DEF("groupId", 1, look_up, GROUP),
};

int rt_export_credentials(JSContext *ctx, JSValueConst exports) {
  return RT_EXPORT(ctx, exports, functions);
}
