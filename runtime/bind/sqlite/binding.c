#include "bind/sqlite/connection.h"

int rt_bind_sqlite(JSContext *ctx, JSValue exports) {
  bool failed = sql_load(ctx) < 0 ||
                rt_set(ctx, exports, "version", JS_NewString(ctx, rt_sqlite.libversion())) ||
                rt_class_export(ctx, exports, &sql_backup_class) < 0 ||
                rt_class_export(ctx, exports, &sql_connection_class) < 0 ||
                rt_class_export(ctx, exports, &sql_session_class) < 0 ||
                rt_class_export(ctx, exports, &sql_statement_class) < 0;
  return failed ? -1 : 0;
}
