#include <string.h>

#include "base/alloc.h"
#include "base/error.h"
#include "base/idna.h"
#include "loop/dispatch.h"
#include "net/socket.h"
#include "pool/pool.h"

static int translate(int lookup_error) {
  switch (lookup_error) {
  case 0: return 0;
  case EAI_SYSTEM: return errno != 0 ? -errno : UV_EAI_FAIL;
  case EAI_ADDRFAMILY: return UV_EAI_ADDRFAMILY;
  case EAI_AGAIN: return UV_EAI_AGAIN;
  case EAI_BADFLAGS: return UV_EAI_BADFLAGS;
  case EAI_CANCELED: return UV_EAI_CANCELED;
  case EAI_FAMILY: return UV_EAI_FAMILY;
  case EAI_MEMORY: return UV_EAI_MEMORY;
  case EAI_NODATA: return UV_EAI_NODATA;
  case EAI_NONAME: return UV_EAI_NONAME;
  case EAI_OVERFLOW: return UV_EAI_OVERFLOW;
  case EAI_SERVICE: return UV_EAI_SERVICE;
  case EAI_SOCKTYPE: return UV_EAI_SOCKTYPE;
  default: return UV_EAI_FAIL;
  }
}

static void free_question(uv_getaddrinfo_t *req) {
  gy_free(req->hints);
  gy_free(req->hostname);
  gy_free(req->service);
  req->hints = NULL;
  req->hostname = req->service = NULL;
}

static void find_addresses(gy_job *job) {
  uv_getaddrinfo_t *req = gy_job_request(job);
  req->retcode = GY_ASK(0, before_attempt, GY_ATTEMPT_LOOKUP, NULL);
  if (req->retcode == 0)
    req->retcode = translate(getaddrinfo(req->hostname, req->service, req->hints, &req->addrinfo));
}

static void report_addresses(gy_job *job, int status) {
  uv_getaddrinfo_t *req = gy_job_request(job);
  free_question(req);
  if (status != 0)
    req->retcode = UV_EAI_CANCELED;
  GY_DISPATCH(GY_CALL_GETADDRINFO, req, req->cb, req, req->retcode, req->addrinfo);
}

int uv_getaddrinfo(uv_loop_t *loop, uv_getaddrinfo_t *req, uv_getaddrinfo_cb getaddrinfo_cb,
                   const char *node, const char *service, const struct addrinfo *hints) {
  static const gy_job_type type = {.job_class = GY_JOB_LOOKUP,
                                   .offset = offsetof(uv_getaddrinfo_t, job),
                                   .work = find_addresses,
                                   .done = report_addresses};
  if (req == NULL || (node == NULL && service == NULL))
    return UV_EINVAL;
  char ascii[GY_DOMAIN_SIZE];
  if (node != NULL) {
    int error = gy_domain_to_ascii(node, ascii);
    if (error < 0)
      return error;
    node = ascii;
  }
  *req = (uv_getaddrinfo_t){
      .data = req->data, .type = UV_GETADDRINFO, .loop = loop, .cb = getaddrinfo_cb};
  if (getaddrinfo_cb == NULL)
    return req->retcode = translate(getaddrinfo(node, service, hints, &req->addrinfo));

  bool copied = (node == NULL || (req->hostname = gy_strdup(node))) &&
                (service == NULL || (req->service = gy_strdup(service))) &&
                (hints == NULL || (req->hints = gy_memdup(hints, sizeof *hints)));
  int error = copied ? gy_job_submit(loop, &req->job, &type) : UV_ENOMEM;
  if (error != 0)
    free_question(req);
  return error;
}

void uv_freeaddrinfo(struct addrinfo *ai) {
  if (ai != NULL)
    freeaddrinfo(ai);
}

static int look_up_name(uv_getnameinfo_t *req) {
  const struct sockaddr *address = (const struct sockaddr *)&req->address;
  return req->retcode = translate(getnameinfo(address, gy_ip_address_size(address), req->host,
                                              sizeof req->host, req->service, sizeof req->service,
                                              req->flags));
}

static void find_name(gy_job *job) {
  look_up_name(gy_job_request(job));
}

static void report_name(gy_job *job, int status) {
  uv_getnameinfo_t *req = gy_job_request(job);
  if (status != 0)
    req->retcode = UV_EAI_CANCELED;
  bool found = req->retcode == 0;
  GY_DISPATCH(GY_CALL_GETNAMEINFO, req, req->cb, req, req->retcode, found ? req->host : NULL,
              found ? req->service : NULL);
}

int uv_getnameinfo(uv_loop_t *loop, uv_getnameinfo_t *req, uv_getnameinfo_cb getnameinfo_cb,
                   const struct sockaddr *addr, int flags) {
  static const gy_job_type type = {.job_class = GY_JOB_LOOKUP,
                                   .offset = offsetof(uv_getnameinfo_t, job),
                                   .work = find_name,
                                   .done = report_name};
  if (req == NULL || addr == NULL || gy_ip_address_size(addr) == 0)
    return UV_EINVAL;
  *req = (uv_getnameinfo_t){.data = req->data,
                            .type = UV_GETNAMEINFO,
                            .loop = loop,
                            .cb = getnameinfo_cb,
                            .flags = flags};
  memcpy(&req->address, addr, gy_ip_address_size(addr));
  return getnameinfo_cb == NULL ? look_up_name(req) : gy_job_submit(loop, &req->job, &type);
}
