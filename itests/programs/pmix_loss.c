/* Rank 1 dies, "early" (before it connects) or "late" (after a fence). The others report what PMIx then answers. */
#include <pmix.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static pmix_proc_t self;

static const char *fence_of_four(int with_lost_rank) {
    pmix_proc_t ranks[4];
    size_t count = 0;
    for (int rank = 0; rank < 4; rank++) {
        if (rank != 1 || with_lost_rank) PMIX_LOAD_PROCID(&ranks[count], self.nspace, rank);
        if (rank != 1 || with_lost_rank) count++;
    }
    return PMIx_Error_string(PMIx_Fence(ranks, count, NULL, 0));
}

static void entered(pmix_status_t status, void *result) {
    __atomic_store_n((int *)result, status, __ATOMIC_SEQ_CST);
}

int main(int argc, char **argv) {
    int victim = atoi(getenv("PMIX_RANK")) == 1, late = argc > 1 && strcmp(argv[1], "late") == 0, waiting = 1;
    if (!victim || late) {
        if (PMIx_Init(&self, NULL, 0) != PMIX_SUCCESS) return 2;
        if (late && PMIx_Fence(NULL, 0, NULL, 0) != PMIX_SUCCESS) return 3;
    }
    if (victim) {
        while (access("fencing", F_OK)) usleep(10000);
        raise(SIGKILL);
    }
    PMIx_Fence_nb(NULL, 0, NULL, 0, entered, &waiting);
    fence_of_four(0); /* Goes behind the first, so that one is waiting on every node. */
    fclose(fopen("fencing", "w"));
    while (__atomic_load_n(&waiting, __ATOMIC_SEQ_CST) == 1) usleep(10000);
    const char *later = PMIx_Error_string(PMIx_Fence(NULL, 0, NULL, 0)), *others = fence_of_four(0);
    printf("waiting: %s, later: %s, others: %s, listed: %s\n", PMIx_Error_string(waiting), later, others, fence_of_four(1));
    return PMIx_Finalize(NULL, 0) != PMIX_SUCCESS;
}
