/* llhttp is paused at everything that is reported, so JavaScript never runs inside its callbacks.
 */
#include "bind/http/scanner.h"

enum {
  MAX_CHUNK_EXTENSION_BYTES = 16384
};

static http_scanner *scanner_of(llhttp_t *llhttp) {
  return (http_scanner *)llhttp;
}

static scan_result fail(http_scanner *scanner, const char *code, const char *reason) {
  if (scanner->error_code == NULL) {
    scanner->error_code = code;
    scanner->error_reason = reason;
  }
  return SCAN_ERROR;
}

static int overflow(http_scanner *scanner) {
  fail(scanner, "HPE_HEADER_OVERFLOW", "Header overflow");
  return HPE_USER;
}

static int keep(http_scanner *scanner, const char *data, size_t length) {
  JSContext *ctx = rt_context();
  http_text_append(ctx, &scanner->text, data, length);
  if (!scanner->text.failed)
    return HPE_OK;
  JS_FreeValue(ctx, JS_GetException(ctx));
  return overflow(scanner);
}

static int on_text(llhttp_t *llhttp, const char *data, size_t length) {
  http_scanner *scanner = scanner_of(llhttp);
  scanner->counted_bytes += length;
  if (scanner->counted_bytes >= scanner->max_head_bytes)
    return overflow(scanner);
  return keep(scanner, data, length);
}

static int on_first_complete(llhttp_t *llhttp) {
  http_scanner *scanner = scanner_of(llhttp);
  scanner->first_length = scanner->span_start = scanner->text.length;
  return HPE_OK;
}

static int end_span(http_scanner *scanner) {
  int status = keep(scanner, "\n", 1);
  scanner->span_start = scanner->text.length;
  return status;
}

static int on_name_complete(llhttp_t *llhttp) {
  http_scanner *scanner = scanner_of(llhttp);
  size_t length = scanner->text.length - scanner->span_start;
  scanner->has_host |= HTTP_IS_WORD(scanner->text.data + scanner->span_start, length, "host");
  scanner->has_expect |= HTTP_IS_WORD(scanner->text.data + scanner->span_start, length, "expect");
  if (!HTTP_LLHTTP_IS_CURRENT)
    scanner->is_in_coding =
        HTTP_IS_WORD(scanner->text.data + scanner->span_start, length, "transfer-encoding");
  if (scanner->max_fields > 0 && ++scanner->field_count > scanner->max_fields) {
    return overflow(scanner);
  }
  return end_span(scanner);
}

static bool is_blank(char byte) {
  return byte == ' ' || byte == '\t';
}

static int on_value_complete(llhttp_t *llhttp) {
  http_scanner *scanner = scanner_of(llhttp);
  http_text *text = &scanner->text;
  while (text->length > scanner->span_start && is_blank(text->data[text->length - 1])) {
    text->length--;
  }
  /* An older llhttp ignores the field, where a proxy might not. */
  if (!HTTP_LLHTTP_IS_CURRENT && scanner->is_in_coding && text->length == scanner->span_start &&
      !(llhttp->lenient_flags & LENIENT_TRANSFER_ENCODING)) {
    fail(scanner, "HPE_INVALID_TRANSFER_ENCODING", "Empty Transfer-Encoding");
    return HPE_USER;
  }
  return end_span(scanner);
}

static int report(http_scanner *scanner, scan_result result, scan_place next) {
  scanner->result = result;
  scanner->place = next;
  scanner->unfinished = result != SCAN_COMPLETE;
  return HPE_PAUSED;
}

static int on_head_complete(llhttp_t *llhttp) {
  return report(scanner_of(llhttp), SCAN_HEAD, IN_BODY);
}

static void forget_text(http_scanner *scanner) {
  http_text_clear(rt_context(), &scanner->text);
  scanner->counted_bytes = scanner->span_start = scanner->first_length = scanner->field_count = 0;
}

static int on_message_begin(llhttp_t *llhttp) {
  http_scanner *scanner = scanner_of(llhttp);
  forget_text(scanner);
  scanner->place = IN_HEAD;
  scanner->has_host = scanner->has_expect = false;
  return HPE_OK;
}

static int on_chunk_extension(llhttp_t *llhttp, const char *data, size_t length) {
  http_scanner *scanner = scanner_of(llhttp);
  scanner->counted_bytes += length;
  if (scanner->counted_bytes <= MAX_CHUNK_EXTENSION_BYTES)
    return HPE_OK;
  fail(scanner, "HPE_CHUNK_EXTENSIONS_OVERFLOW", "Chunk extensions overflow");
  return HPE_USER;
}

static int on_chunk_header(llhttp_t *llhttp) {
  scanner_of(llhttp)->counted_bytes = 0;
  return HPE_OK;
}

static int on_body(llhttp_t *llhttp, const char *data, size_t length) {
  http_scanner *scanner = scanner_of(llhttp);
  if (length == 0)
    return HPE_OK;
  scanner->body = data;
  scanner->body_length = length;
  return report(scanner, SCAN_BODY, IN_BODY);
}

static int on_message_complete(llhttp_t *llhttp) {
  return report(scanner_of(llhttp), SCAN_COMPLETE, BETWEEN_MESSAGES);
}

static const llhttp_settings_t settings = {
    .on_message_begin = on_message_begin,
    .on_url = on_text,
    .on_url_complete = on_first_complete,
    .on_status = on_text,
    .on_status_complete = on_first_complete,
    .on_header_field = on_text,
    .on_header_field_complete = on_name_complete,
    .on_header_value = on_text,
    .on_header_value_complete = on_value_complete,
    .on_headers_complete = on_head_complete,
    .on_chunk_extension_name = on_chunk_extension,
    .on_chunk_extension_value = on_chunk_extension,
    .on_chunk_header = on_chunk_header,
    .on_body = on_body,
    .on_message_complete = on_message_complete,
};

void http_scanner_init(http_scanner *scanner, bool for_requests, scan_leniency leniency) {
  bool lenient = leniency == PARSE_INSECURE;
  llhttp_t *llhttp = &scanner->llhttp;
  llhttp_init(llhttp, for_requests ? HTTP_REQUEST : HTTP_RESPONSE, &settings);
#if HTTP_LLHTTP_IS_CURRENT
  llhttp_set_lenient_header_value_relaxed(llhttp, leniency == PARSE_RELAXED);
#endif
  llhttp_set_lenient_headers(llhttp, lenient);
  llhttp_set_lenient_chunked_length(llhttp, lenient);
  llhttp_set_lenient_keep_alive(llhttp, lenient);
  llhttp_set_lenient_transfer_encoding(llhttp, lenient);
  llhttp_set_lenient_version(llhttp, lenient);
  llhttp_set_lenient_data_after_close(llhttp, lenient);
  llhttp_set_lenient_optional_lf_after_cr(llhttp, lenient);
  llhttp_set_lenient_optional_cr_before_lf(llhttp, lenient);
  llhttp_set_lenient_optional_crlf_after_chunk(llhttp, lenient);
  llhttp_set_lenient_spaces_after_chunk_size(llhttp, lenient);
}

void http_scan_skip_body(http_scanner *scanner) {
  scanner->llhttp.flags |= F_SKIPBODY;
}

static scan_result outcome(http_scanner *scanner, llhttp_errno_t status) {
  if (status == HPE_OK)
    return SCAN_MORE;
  if (status != HPE_PAUSED) {
    return fail(scanner, llhttp_errno_name(status), llhttp_get_error_reason(&scanner->llhttp));
  }
  llhttp_resume(&scanner->llhttp);
  return scanner->result;
}

static scan_result feed(http_scanner *scanner, const char **cursor, const char *end) {
  scanner->unfinished = false;
  llhttp_errno_t status = llhttp_execute(&scanner->llhttp, *cursor, (size_t)(end - *cursor));
  *cursor = status == HPE_OK ? end : llhttp_get_error_pos(&scanner->llhttp);
  return outcome(scanner, status);
}

scan_result http_scan(http_scanner *scanner, const char **cursor, const char *end) {
  if (scanner->result == SCAN_HEAD) {
    forget_text(scanner);
    /* Whoever accepts an upgrade stops scanning; otherwise it is a message like any other. */
    scanner->llhttp.upgrade = 0;
  }
  scan_result result = scanner->result = SCAN_MORE;
  while (result == SCAN_MORE && (*cursor < end || scanner->unfinished)) {
    result = feed(scanner, cursor, scanner->unfinished ? *cursor : end);
  }
  return result;
}

scan_result http_scan_end(http_scanner *scanner) {
  if (scanner->place == BETWEEN_MESSAGES)
    return SCAN_MORE;
  if (scanner->llhttp.finish == HTTP_FINISH_SAFE_WITH_CB) {
    report(scanner, SCAN_COMPLETE, BETWEEN_MESSAGES);
    return SCAN_COMPLETE;
  }
  return fail(scanner, "HPE_INVALID_EOF_STATE", "Invalid EOF state");
}
