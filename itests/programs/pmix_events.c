/* Rank 0 sends an event of each range, and spawns a worker that answers the last one and is then killed. With the argument
 * "node", the last rank kills its daemon instead of all that. Each rank prints what it has heard. */
#include <pmix.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { TO_NODE = 7000, TO_LAST, TO_JOB, TO_ALL, TO_PARENTS };

static pmix_proc_t self;
static char heard[1000], answer[100], loss[100], host[100];
static int told_all, finished;

static void handle(size_t id, pmix_status_t code, const pmix_proc_t *source, pmix_info_t info[], size_t count,
                   pmix_info_t results[], size_t result_count, pmix_event_notification_cbfunc_fn_t done, void *data) {
    char *line = code == TO_PARENTS ? answer : code == PMIX_EVENT_NODE_DOWN ? host : code < 0 ? loss : heard;
    if (line != heard && *line) count = 0; /* libpmix may repeat a kept event. */
    for (size_t i = 0; i < count; i++) {
        pmix_value_t *value = &info[i].value;
        char *end = line + strlen(line);
        if (PMIX_CHECK_KEY(&info[i], "word") || PMIX_CHECK_KEY(&info[i], PMIX_HOSTNAME)) {
            sprintf(end, " %s", value->data.string);
        } else if (PMIX_CHECK_KEY(&info[i], "numbers")) {
            sprintf(end, "%d", ((int *)value->data.darray->array)[1]);
        } else if (PMIX_CHECK_KEY(&info[i], PMIX_EVENT_AFFECTED_PROC)) {
            const char *job = strcmp(value->data.proc->nspace, self.nspace) ? "worker" : "rank";
            sprintf(end, " %s %u %s", job, value->data.proc->rank, code == PMIX_ERR_PROC_ABORTED_BY_SIG ? "killed" : "lost");
        }
    }
    if (code == TO_ALL) __atomic_store_n(&told_all, 1, __ATOMIC_SEQ_CST);
    if (*loss && (*answer || *host)) __atomic_store_n(&finished, 1, __ATOMIC_SEQ_CST);
    done(PMIX_EVENT_ACTION_COMPLETE, NULL, 0, NULL, NULL, data);
}

static void await(int *flag) {
    while (!__atomic_load_n(flag, __ATOMIC_SEQ_CST)) usleep(5000);
}

static void sent(pmix_status_t status, void *flag) {
    if (status != PMIX_SUCCESS) exit(4);
    __atomic_store_n((int *)flag, 1, __ATOMIC_SEQ_CST);
}

static void send(int code, pmix_data_range_t range, const char *word, const pmix_proc_t *target) {
    int numbers[] = {1, 2}, flag = 0;
    pmix_data_array_t array = {PMIX_INT, 2, numbers};
    pmix_info_t info[3];
    PMIx_Info_load(&info[0], "word", word, PMIX_STRING);
    PMIx_Info_load(&info[1], "numbers", &array, PMIX_DATA_ARRAY);
    if (target) PMIx_Info_load(&info[2], PMIX_EVENT_CUSTOM_RANGE, target, PMIX_PROC);
    if (PMIx_Notify_event(code, &self, range, info, target ? 3 : 2, sent, &flag) != PMIX_SUCCESS) exit(5);
    await(&flag);
}

int main(int argc, char **argv) {
    pmix_status_t codes[] = {TO_NODE, TO_LAST, TO_JOB, TO_ALL, TO_PARENTS, PMIX_ERR_PROC_ABORTED_BY_SIG,
                             PMIX_ERR_PROC_TERM_WO_SYNC, PMIX_EVENT_NODE_DOWN};
    const char *mode = argc > 1 ? argv[1] : "";
    pmix_proc_t other;
    if (PMIx_Init(&self, NULL, 0) != PMIX_SUCCESS) return 2;
    if (PMIx_Register_event_handler(codes, 8, NULL, 0, handle, NULL, NULL) < 0) return 3;
    if (!strcmp(mode, "worker")) {
        await(&told_all);
        printf("worker:%s\n", heard);
        fflush(stdout);
        PMIX_LOAD_PROCID(&other, argv[2], PMIX_RANK_WILDCARD);
        send(TO_PARENTS, PMIX_RANGE_CUSTOM, "answer", &other);
        raise(SIGKILL);
    }
    int last = atoi(getenv("MUSTER_SIZE")) - 1, node = !strcmp(mode, "node");
    /* The loss of the node may overtake the end of this fence. */
    if (PMIx_Fence(NULL, 0, NULL, 0) != PMIX_SUCCESS && !node) return 6;
    if (node && (int)self.rank == last) {
        kill(getppid(), SIGKILL);
        pause();
    } else if (!node && self.rank == 0) {
        PMIX_LOAD_PROCID(&other, self.nspace, last);
        send(TO_NODE, PMIX_RANGE_LOCAL, "node", NULL);
        send(TO_LAST, PMIX_RANGE_CUSTOM, "last", &other);
        send(TO_JOB, PMIX_RANGE_NAMESPACE, "job", NULL);
        pmix_app_t worker = {.cmd = argv[0], .argv = (char *[]){argv[0], "worker", self.nspace, NULL}, .maxprocs = 1};
        if (PMIx_Spawn(NULL, 0, &worker, 1, other.nspace) != PMIX_SUCCESS) return 7;
        send(TO_ALL, PMIX_RANGE_GLOBAL, "all", NULL);
    }
    await(&finished);
    if (!node) await(&told_all);
    /* What a sender hears of its own events differs between the versions of libpmix. */
    printf("%u:%s%s%s%s\n", self.rank, self.rank ? heard : "", answer, loss, host);
    return PMIx_Finalize(NULL, 0) != PMIX_SUCCESS;
}
