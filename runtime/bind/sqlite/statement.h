/* A prepared statement. */
#ifndef RT_BIND_SQLITE_STATEMENT_H
#define RT_BIND_SQLITE_STATEMENT_H

#include "bind/sqlite/connection.h"

/* As in runtime/lib/sqlite/statement.js. */
enum {
  SQL_READS_BIGINTS = 1,
  SQL_RETURNS_ARRAYS = 2,
  SQL_ALLOWS_BARE_NAMES = 4,
  SQL_ALLOWS_UNKNOWN_NAMES = 8,
};

typedef struct {
  sql_child child;
  JSValue owner;
  sql_connection *connection; /* good while the child has its handle */
  int32_t flags;
  bool is_running;
  uint32_t runs;      /* an iterator is good until this changes */
  JSValue parameters; /* an object, once needed: each one's index by its names */
  JSAtom *columns;    /* their names, once needed */
  int column_count;
  int compilations; /* when they were read: a change of schema can rename them */
} sql_statement;

/* Binds an array of arguments. With `has_names`, the first may be an object of named ones. */
int sql_bind_all(JSContext *ctx, sql_statement *self, JSValueConst values, bool has_names);

#endif
