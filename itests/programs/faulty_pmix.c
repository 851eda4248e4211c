/* A library that is linked against a real libpmix, and stands in for it. It faults when the server is asked to register a
 * job with three ranks on its node, and otherwise passes each call on. PMIX_FAULT in the daemon's environment says how:
 *   segv (or unset)   a thread that the JVM does not know, as libpmix's own, makes libpmix follow a bad pointer
 *   abort             the calling thread aborts, as the C library does when it finds its heap damaged
 * It also faults at any request for a rank's data, which a daemon makes on the thread of its loop. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <pmix_server.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

static void *follow_bad_pointer(void *unused) {
  PMIx_Data_array_destruct((pmix_data_array_t *)16);
  return unused;
}

pmix_status_t PMIx_server_register_nspace(const pmix_nspace_t name, int local_ranks, pmix_info_t info[], size_t count,
                                          pmix_op_cbfunc_t done, void *data) {
  if (local_ranks == 3) {
    const char *how = getenv("PMIX_FAULT");
    if (how && strcmp(how, "abort") == 0) abort();
    pthread_t thread;
    pthread_create(&thread, NULL, follow_bad_pointer, NULL);
    pthread_join(thread, NULL);
  }
  __typeof__(PMIx_server_register_nspace) *real = dlsym(RTLD_NEXT, "PMIx_server_register_nspace");
  return real(name, local_ranks, info, count, done, data);
}

pmix_status_t PMIx_server_dmodex_request(const pmix_proc_t *rank, pmix_dmodex_response_fn_t reply, void *data) {
  (void)rank, (void)reply;
  follow_bad_pointer(data);
  return PMIX_ERROR;
}
