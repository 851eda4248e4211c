/* Uses groups, queries and the log of whichever libpmix it is run with. Rank 0 prints what it finds.
 * With the argument "infos", it also reads what the last rank has brought to a group.
 */
#include <pmix.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static pmix_proc_t me;

static void require(pmix_status_t status, const char *what) {
    if (status == PMIX_SUCCESS) return;
    fprintf(stderr, "rank %u: %s: %s\n", me.rank, what, PMIx_Error_string(status));
    exit(1);
}

static pmix_info_t info(const char *key, const void *value, pmix_data_type_t type) {
    pmix_info_t made = {0};
    PMIx_Info_load(&made, key, value, type);
    return made;
}

static void query(char *key, const char *qualifier, const char *name) {
    pmix_info_t qualifiers[] = {info(PMIX_QUERY_REFRESH_CACHE, NULL, PMIX_BOOL), info(qualifier, name, PMIX_STRING)}, *found;
    pmix_query_t question = {(char *[]){key, NULL}, qualifiers, 2};
    size_t count = 0;
    pmix_status_t status = PMIx_Query_info(&question, 1, &found, &count);
    if (status != PMIX_SUCCESS || count == 0) printf("%s=none\n", key);
    else if (found->value.type == PMIX_STRING) printf("%s=%s\n", key, found->value.data.string);
    else if (found->value.type == PMIX_SIZE) printf("%s=%zu\n", key, found->value.data.size);
    else printf("%s=%zu ranks\n", key, found->value.data.darray->size);
}

static size_t construct(const char *name, pmix_proc_t *members, size_t size) {
    pmix_info_t own = info(PMIX_GROUP_LOCAL_CID, &(size_t){100 + me.rank}, PMIX_SIZE), *results;
    pmix_info_t wishes[] = {
        info(PMIX_GROUP_ASSIGN_CONTEXT_ID, NULL, PMIX_BOOL),
        info(PMIX_GROUP_INFO, &(pmix_data_array_t){PMIX_INFO, 1, &own}, PMIX_DATA_ARRAY)};
    size_t count;
    require(PMIx_Group_construct(name, members, size, wishes, 2, &results, &count), "construct");
    for (size_t i = 0; i < count; i++)
        if (!strcmp(results[i].key, PMIX_GROUP_CONTEXT_ID)) return results[i].value.data.size;
    require(PMIX_ERR_NOT_FOUND, "context id");
    return 0;
}

int main(int argc, char **argv) {
    pmix_value_t *value;
    require(PMIx_Init(&me, NULL, 0), "init");
    pmix_proc_t other = me, members[64];
    other.rank = PMIX_RANK_WILDCARD;
    require(PMIx_Get(&other, PMIX_JOB_SIZE, NULL, 0, &value), "size");
    size_t size = value->data.uint32;
    if (size > 64) require(PMIX_ERR_BAD_PARAM, "more than 64 ranks");
    for (size_t rank = 0; rank < size; rank++) {
        members[rank] = me;
        members[rank].rank = rank;
    }

    size_t first = construct("first", members, size);
    require(PMIx_Put(PMIX_GLOBAL, "id", &(pmix_value_t){PMIX_SIZE, {.size = first}}), "put");
    require(PMIx_Commit(), "commit");
    size_t second = construct("second", members, size);
    if (me.rank == 0) {
        require(PMIx_Get(&members[size - 1], "id", NULL, 0, &value), "the last rank's id");
        printf("shared=%d distinct=%d\n", value->data.size == first, first != second);
        require(PMIx_Get(&members[size - 1], PMIX_PSET_NAME, NULL, 0, &value), "the last rank's set");
        printf("last=%s\n", value->data.string);
        if (argc > 1 && !strcmp(argv[1], "infos")) {
            pmix_info_t context = info(PMIX_GROUP_CONTEXT_ID, &second, PMIX_SIZE);
            context.flags |= PMIX_INFO_QUALIFIER;
            require(PMIx_Get(&members[size - 1], PMIX_GROUP_LOCAL_CID, &context, 1, &value), "the last rank's info");
            printf("brought=%zu\n", value->data.size);
        }
        query(PMIX_QUERY_NUM_PSETS, "unused", "");
        query(PMIX_QUERY_PSET_NAMES, "unused", "");
        query(PMIX_QUERY_PSET_MEMBERSHIP, PMIX_PSET_NAME, "ice");
        query(PMIX_QUERY_GROUP_NAMES, "unused", "");
        query(PMIX_QUERY_GROUP_MEMBERSHIP, PMIX_GROUP_ID, "second");
        query(PMIX_QUERY_QUEUE_LIST, "unused", "");
        char *nodes;
        require(PMIx_Resolve_nodes(me.nspace, &nodes), "nodes");
        printf("nodes=%s\n", nodes);
        pmix_info_t *results, wish = info(PMIX_ALLOC_NUM_NODES, &(uint64_t){1}, PMIX_UINT64);
        size_t count;
        printf("allocate=%d\n", PMIx_Allocation_request(PMIX_ALLOC_EXTEND, &wish, 1, &results, &count));
        fflush(stdout);
        pmix_info_t line = info(PMIX_LOG_STDOUT, "logged to stdout", PMIX_STRING);
        require(PMIx_Log(&line, 1, NULL, 0), "log to stdout");
    }
    require(PMIx_Group_destruct("first", NULL, 0), "destruct");
    require(PMIx_Group_destruct("second", NULL, 0), "destruct");
    pmix_info_t text = info(PMIX_LOG_STDERR, "logged to stderr", PMIX_STRING);
    require(PMIx_Log(&text, 1, NULL, 0), "log to stderr");
    require(PMIx_Finalize(NULL, 0), "finalize");
    return 0;
}
