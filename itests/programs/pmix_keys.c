/* Prints all that a launcher gives to rank 0: its variables, and the PMIx keys of the job and of each rank.
 *
 *   pmix_keys FILE    FILE lists the keys to ask for, one a line
 *
 * Each line is "variable NAME=VALUE", "job KEY=VALUE" or "rankN KEY=VALUE". An array is shown by its length, and
 * device distances in full.
 */
#include <pmix.h>
#include <stdio.h>
#include <string.h>

extern char **environ;

static void print_array(const pmix_data_array_t *array) {
    printf("[%zu]", array ? array->size : 0);
    for (size_t i = 0; array && array->type == PMIX_DEVICE_DIST && i < array->size; i++) {
        pmix_device_distance_t *device = (pmix_device_distance_t *) array->array + i;
        printf(" %s:%u", device->osname, device->mindist);
    }
    printf("\n");
}

static void print(const char *scope, const char *key, const pmix_value_t *value) {
    printf("%s %s=", scope, key);
    switch (value->type) {
    case PMIX_BOOL: printf("%d\n", value->data.flag); break;
    case PMIX_STRING: printf("%.200s\n", value->data.string && !strchr(value->data.string, '\n') ? value->data.string : ""); break;
    case PMIX_UINT16: printf("%u\n", value->data.uint16); break;
    case PMIX_UINT32:
    case PMIX_PROC_RANK: printf("%u\n", value->data.uint32); break;
    case PMIX_DATA_ARRAY: print_array(value->data.darray); break;
    default: printf("type %d\n", value->type);
    }
}

static void ask(FILE *keys, pmix_proc_t proc, pmix_rank_t rank) {
    char scope[32] = "job", key[PMIX_MAX_KEYLEN + 2];
    bool yes = true;
    pmix_info_t optional;
    memset(&optional, 0, sizeof optional);
    PMIx_Info_load(&optional, PMIX_OPTIONAL, &yes, PMIX_BOOL);
    if (rank != PMIX_RANK_WILDCARD) sprintf(scope, "rank%u", rank);
    proc.rank = rank;
    rewind(keys);
    while (fscanf(keys, "%511s", key) == 1) {
        pmix_value_t *value = NULL;
        if (PMIx_Get(&proc, key, &optional, 1, &value) == PMIX_SUCCESS && value) print(scope, key, value);
    }
}

int main(int argc, char **argv) {
    pmix_proc_t self, job;
    pmix_value_t *size;
    FILE *keys = argc > 1 ? fopen(argv[1], "r") : NULL;
    const char *rank = getenv("PMIX_RANK");
    for (char **entry = environ; *entry && rank && !strcmp(rank, "0"); entry++) {
        printf("variable %.*s\n", (int) strcspn(*entry, "\n"), *entry);
    }
    if (!keys || PMIx_Init(&self, NULL, 0) != PMIX_SUCCESS) return 2;
    job = self;
    job.rank = PMIX_RANK_WILDCARD;
    if (PMIx_Get(&job, PMIX_JOB_SIZE, NULL, 0, &size) != PMIX_SUCCESS) return 3;
    if (self.rank == 0) {
        ask(keys, self, PMIX_RANK_WILDCARD);
        for (pmix_rank_t other = 0; other < size->data.uint32; other++) ask(keys, self, other);
    }
    return PMIx_Finalize(NULL, 0) != PMIX_SUCCESS;
}
