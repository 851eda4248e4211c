package dev.muster.pmi.pmix.upcalls;

import dev.muster.core.Bytes;
import dev.muster.pmi.pmix.abi.Directives;
import dev.muster.pmi.pmix.abi.Infos;
import dev.muster.pmi.pmix.abi.Library;
import dev.muster.pmi.pmix.abi.Proc;
import dev.muster.pmi.pmix.server.JobTable;
import dev.muster.pmi.pmix.server.ServedJob;
import dev.muster.posix.Native;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;

/** Answers {@code PMIx_Query_info}. libpmix does not say who asks, so the answers cover all jobs that it serves. */
final class QueryUpcalls {
    // pmix_query_t
    private static final long QUERY_BYTES = 24;
    private static final long QUALIFIERS = 8;
    private static final long QUALIFIER_COUNT = 16;

    private static final String KEYS = "pmix.qry.keys";
    private static final String NAMESPACES = "pmix.qry.ns";
    private static final String SET_COUNT = "pmix.qry.psetnum";
    private static final String SET_NAMES = "pmix.qry.psets";
    private static final String SET_MEMBERS = "pmix.qry.pmems";
    private static final String GROUP_COUNT = "pmix.qry.pgrpnum";
    private static final String GROUP_NAMES = "pmix.qry.pgrp";
    private static final String GROUP_MEMBERS = "pmix.qry.pgrpmems";
    private static final List<String> SERVED =
            List.of(KEYS, NAMESPACES, SET_COUNT, SET_NAMES, SET_MEMBERS, GROUP_COUNT, GROUP_NAMES, GROUP_MEMBERS);

    private record Question(String key, Directives qualifiers) {
        String qualifier(String name) {
            return qualifiers.text(name).map(Bytes::toString).orElse("");
        }
    }

    private QueryUpcalls() {}

    /** (proc, queries, count, callback, its argument). */
    static int query(long[] a) {
        List<Question> questions = new ArrayList<>();
        for (long query = a[1]; query < a[1] + a[2] * QUERY_BYTES; query += QUERY_BYTES) {
            Directives qualifiers =
                    new Directives(Native.longAt(query + QUALIFIERS), Native.longAt(query + QUALIFIER_COUNT));
            for (long key = Native.longAt(query); key != 0 && Native.longAt(key) != 0; key += 8) {
                questions.add(new Question(Native.readString(Native.longAt(key)).toString(), qualifiers));
            }
        }
        Collection<ServedJob> jobs = JobTable.all();
        if (jobs.isEmpty() || questions.stream().noneMatch(question -> SERVED.contains(question.key))) {
            return Library.NOT_SUPPORTED;
        }
        List<Consumer<Infos>> answers = new ArrayList<>();
        questions.forEach(question -> answer(question, jobs).ifPresent(answers::add));
        if (answers.isEmpty()) {
            return Library.NOT_FOUND;
        }
        Infos infos = new Infos(jobs.iterator().next().library());
        answers.forEach(answer -> answer.accept(infos));
        new InfoReply(a[3], a[4])
                .send(answers.size() == questions.size() ? Library.SUCCESS : Library.PARTIAL_SUCCESS, infos);
        return Library.SUCCESS;
    }

    private static Optional<Consumer<Infos>> answer(Question question, Collection<ServedJob> jobs) {
        List<String> namespaces = new ArrayList<>();
        Set<String> sets = new LinkedHashSet<>();
        List<Proc> ofSet = new ArrayList<>();
        Map<String, List<Proc>> groups = new TreeMap<>();
        for (ServedJob job : jobs) {
            namespaces.add(job.host().namespace().name());
            sets.addAll(job.processSets().names());
            ofSet.addAll(job.processSets().members(question.qualifier("pmix.pset.nm")));
            groups.putAll(job.groups());
        }
        String key = question.key;
        return switch (key) {
            case KEYS -> names(key, SERVED);
            case NAMESPACES -> names(key, namespaces);
            case SET_COUNT -> Optional.of(infos -> infos.size(key, sets.size()));
            case SET_NAMES -> names(key, sets);
            case SET_MEMBERS -> members(key, ofSet);
            case GROUP_COUNT -> Optional.of(infos -> infos.size(key, groups.size()));
            case GROUP_NAMES -> names(key, groups.keySet());
            case GROUP_MEMBERS -> members(key, groups.getOrDefault(question.qualifier("pmix.grp.id"), List.of()));
            default -> Optional.empty();
        };
    }

    private static Optional<Consumer<Infos>> names(String key, Collection<String> names) {
        return Optional.of(infos -> infos.text(key, String.join(",", names)));
    }

    private static Optional<Consumer<Infos>> members(String key, List<Proc> members) {
        return members.isEmpty() ? Optional.empty() : Optional.of(infos -> infos.procs(key, members));
    }
}
