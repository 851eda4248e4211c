/* Two groups of three ranks that cannot be made. Each rank prints the status that it gets.
 * Rank 0 runs out of time for the first before the others come. Rank 2 dies while the others wait for the second.
 */
#include <pmix.h>
#include <semaphore.h>
#include <signal.h>
#include <stdio.h>

static sem_t answered;
static pmix_status_t outcome;

static void constructed(pmix_status_t status, pmix_info_t *infos, size_t count, void *unused,
                        pmix_release_cbfunc_t release, void *loan) {
    (void)infos, (void)count, (void)unused;
    outcome = status;
    if (release) release(loan);
    sem_post(&answered);
}

int main(void) {
    pmix_proc_t me, members[3];
    if (PMIx_Init(&me, NULL, 0) != PMIX_SUCCESS) return 1;
    for (int rank = 0; rank < 3; rank++) {
        members[rank] = me;
        members[rank].rank = rank;
    }
    pmix_info_t wishes[2] = {0}, *results;
    size_t count;
    PMIx_Info_load(&wishes[0], PMIX_GROUP_ASSIGN_CONTEXT_ID, NULL, PMIX_BOOL);
    PMIx_Info_load(&wishes[1], PMIX_TIMEOUT, &(int){1}, PMIX_INT);

    if (me.rank != 0) PMIx_Fence(NULL, 0, NULL, 0);
    printf("rank %u late=%d\n", me.rank, PMIx_Group_construct("late", members, 3, wishes, 2, &results, &count));
    fflush(stdout);
    if (me.rank == 0) PMIx_Fence(NULL, 0, NULL, 0);

    sem_init(&answered, 0, 0);
    if (me.rank != 2 && PMIx_Group_construct_nb("lost", members, 3, wishes, 1, constructed, NULL) != PMIX_SUCCESS) return 1;
    PMIx_Fence(NULL, 0, NULL, 0);
    if (me.rank == 2) raise(SIGKILL);
    sem_wait(&answered);
    printf("rank %u lost=%d\n", me.rank, outcome);
    return PMIx_Finalize(NULL, 0) != PMIX_SUCCESS;
}
