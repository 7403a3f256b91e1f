/* llhttp, with limits on sizes, as a scanner that returns what it finds. */
#ifndef RT_BIND_HTTP_SCANNER_H
#define RT_BIND_HTTP_SCANNER_H

#include <llhttp.h>

#include "bind/http/private.h"

typedef enum {
  SCAN_MORE,     /* the input is used up */
  SCAN_HEAD,     /* `text` holds the URL or reason, then the packed fields */
  SCAN_BODY,     /* see `body` */
  SCAN_COMPLETE, /* `text` holds the packed trailers */
  SCAN_ERROR,    /* see `error_code` and `error_reason`; nothing more may be scanned */
} scan_result;

typedef enum {
  BETWEEN_MESSAGES,
  IN_HEAD,
  IN_BODY
} scan_place;

/* Otherwise it has no PARSE_RELAXED. */
#define HTTP_LLHTTP_IS_CURRENT (LLHTTP_VERSION_MINOR * 100 + LLHTTP_VERSION_PATCH >= 403)

typedef enum {
  PARSE_STRICT,
  PARSE_RELAXED, /* a field's value may hold control characters */
  PARSE_INSECURE
} scan_leniency;

typedef struct {
  llhttp_t llhttp;
  size_t max_head_bytes;
  uint32_t max_fields; /* 0 for no limit */

  scan_place place;
  http_text text;
  size_t first_length; /* of the URL or reason */
  bool has_host;
  bool has_expect;
  const char *body;
  size_t body_length;
  const char *error_code;
  const char *error_reason;

  scan_result result; /* private, as are the rest */
  size_t counted_bytes;
  size_t span_start;
  uint32_t field_count;
  bool is_in_coding;
  bool unfinished;
} http_scanner;

void http_scanner_init(http_scanner *scanner, bool for_requests, scan_leniency leniency);

/* Advances `*cursor` to the next thing to report. Call it until it returns SCAN_MORE. */
scan_result http_scan(http_scanner *scanner, const char **cursor, const char *end);

/* The input has ended, which completes a message that has no other end. */
scan_result http_scan_end(http_scanner *scanner);

/* After SCAN_HEAD: the message has no body, whatever its fields say. */
void http_scan_skip_body(http_scanner *scanner);

#endif
