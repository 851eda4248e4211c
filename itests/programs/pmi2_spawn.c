/* A client of Slurm's libpmi2 that spawns two programs, the second on the host in its argument. Each side connects to the
 * other's job and reads a key there. The parent prints a line for each child, and one for what must fail. */
#include <slurm/pmi2.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define MUST(call) if ((call) != PMI2_SUCCESS) { fprintf(stderr, "failed: %s\n", #call); exit(1); }

static char own[256], value[PMI2_MAX_VALLEN];
static int length;

static void await(const char *job, const char *key) {
  for (int tries = 0; PMI2_KVS_Get(job, PMI2_ID_NULL, key, value, sizeof value, &length) != PMI2_SUCCESS; tries++) {
    MUST(tries == 3000);
    usleep(10000);
  }
}

static void child(int rank, int appnum, const char *argument) {
  char parent[256], key[16], host[64] = "", line[2048];
  PMI2_Connect_comm_t unused = {0};

  MUST(PMI2_KVS_Get(own, PMI2_ID_NULL, "parent", parent, sizeof parent, &length));
  MUST(PMI2_Job_Connect(parent, &unused));
  MUST(PMI2_KVS_Get(parent, PMI2_ID_NULL, "greeting", value, sizeof value, &length));
  gethostname(host, sizeof host - 1);
  sprintf(key, "rank%d", rank);
  sprintf(line, "program %d on %s got '%s' and '%s'", appnum, host, argument, value);
  MUST(PMI2_KVS_Put(key, line));
  MUST(PMI2_KVS_Fence());
  await(parent, "read");
  MUST(PMI2_Job_Disconnect(parent));
  MUST(PMI2_KVS_Fence());
}

static void parent(const char *self, char *host) {
  const char *programs[] = {self, self}, *first[] = {"a;b=c"}, *second[] = {"two words"}, **arguments[] = {first, second};
  int counts[] = {1, 1}, many[] = {1000}, info_counts[] = {0, 1}, errors[1000];
  MPID_Info where = {.key = "host", .value = host}, note = {.key = "parent", .value = own};
  const MPID_Info *infos[] = {NULL, &where}, *notes[] = {&note};
  PMI2_Connect_comm_t unused = {0};
  char job[256], none[256];

  MUST(PMI2_KVS_Put("greeting", "hello"));
  MUST(PMI2_KVS_Fence());
  int too_many = PMI2_Job_Spawn(1, programs, counts, arguments, many, NULL, NULL, 0, NULL, none, sizeof none, errors);
  MUST(PMI2_Job_Spawn(2, programs, counts, arguments, counts, info_counts, infos, 1, notes, job, sizeof job, errors));
  MUST(PMI2_Job_Connect(job, &unused));
  await(job, "rank0");
  puts(value);
  await(job, "rank1");
  puts(value);
  MUST(PMI2_KVS_Put("read", "yes"));
  MUST(PMI2_KVS_Fence());
  /* The children read this job's keys until they end, and theirs can be read no longer than that. */
  while (PMI2_KVS_Get(job, PMI2_ID_NULL, "rank0", value, sizeof value, &length) == PMI2_SUCCESS) usleep(10000);
  MUST(PMI2_Job_Disconnect(job));
  printf("too many ranks %s, no such job %s\n", too_many ? "failed" : "ran",
         PMI2_Job_Connect("nosuch", &unused) ? "failed" : "connected");
}

int main(int argc, char **argv) {
  int spawned, size, rank, appnum;

  MUST(argc != 2);
  MUST(PMI2_Init(&spawned, &size, &rank, &appnum));
  MUST(PMI2_Job_GetId(own, sizeof own));
  if (spawned) {
    child(rank, appnum, argv[1]);
  } else {
    parent(argv[0], argv[1]);
  }
  MUST(PMI2_Finalize());
  return 0;
}
