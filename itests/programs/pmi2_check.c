/* A client of Slurm's libpmi2: every rank puts a value, fences, and checks that of every other.
 * Rank 0 prints "ok size=N mapping=M". */
#include <slurm/pmi2.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MUST(call) if ((call) != PMI2_SUCCESS) { fprintf(stderr, "failed: %s\n", #call); exit(1); }

int main(void) {
  int spawned, size, rank, appnum, length, found;
  char job[256], key[PMI2_MAX_KEYLEN], expected[64], value[PMI2_MAX_VALLEN];

  MUST(PMI2_Init(&spawned, &size, &rank, &appnum));
  MUST(PMI2_Job_GetId(job, sizeof job));
  sprintf(key, "key%d", rank);
  sprintf(value, "from=%d;", rank);
  MUST(PMI2_KVS_Put(key, value));
  MUST(PMI2_KVS_Fence());
  for (int peer = 0; peer < size; peer++) {
    sprintf(key, "key%d", peer);
    sprintf(expected, "from=%d;", peer);
    MUST(PMI2_KVS_Get(job, PMI2_ID_NULL, key, value, sizeof value, &length));
    MUST(strcmp(value, expected));
  }
  MUST(PMI2_Info_GetJobAttr("PMI_process_mapping", value, sizeof value, &found));
  if (rank == 0) printf("ok size=%d mapping=%s\n", size, found ? value : "none");
  MUST(PMI2_Finalize());
  return 0;
}
