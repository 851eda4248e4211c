package dev.muster.pmi.pmix.upcalls;

import dev.muster.core.Bytes;
import dev.muster.core.WireReader;
import dev.muster.core.WireWriter;
import dev.muster.pmi.pmix.abi.Directives;
import dev.muster.pmi.pmix.abi.Infos;
import dev.muster.pmi.pmix.abi.Library;
import dev.muster.pmi.pmix.abi.MemberInfos;
import dev.muster.pmi.pmix.abi.Proc;
import dev.muster.pmi.pmix.abi.Value;
import dev.muster.pmi.pmix.relay.GroupTranslator;
import dev.muster.pmi.pmix.server.JobTable;
import dev.muster.pmi.pmix.server.Modex;
import dev.muster.pmi.pmix.server.ServedJob;
import dev.muster.posix.Native;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;

/** Constructs and destructs groups. Each is a fence among the members' nodes, under the group's name. */
final class GroupUpcalls {
    private static final int CONSTRUCT = 0;
    private static final String LOCAL_ONLY = "pmix.grp.lcl";
    private static final String ENDPOINTS = "pmix.grp.endpt";

    /** Context ids are drawn from below this, so that no one has to keep count among jobs. */
    private static final long CONTEXT_IDS = 1L << 56;

    /** What one node brings. The context id is 0 if none is asked for. */
    record Part(long contextId, Bytes endpoints, List<Bytes> infos) {
        Bytes encode() {
            return new WireWriter()
                    .number(contextId)
                    .bytes(endpoints)
                    .list(infos, WireWriter::bytes)
                    .toBytes();
        }

        /** Makes one of all nodes' parts. */
        static Part merge(Bytes parts) {
            long highest = 0;
            List<Bytes> endpoints = new ArrayList<>();
            List<Bytes> infos = new ArrayList<>();
            for (WireReader in = new WireReader(parts); !in.atEnd(); ) {
                highest = Math.max(highest, in.number());
                endpoints.add(in.bytes());
                infos.addAll(in.list(WireReader::bytes));
            }
            return new Part(highest, Bytes.join(endpoints), infos);
        }
    }

    private GroupUpcalls() {}

    /** (operation, name, procs, count, infos, count, callback, its argument). */
    static int group(long[] a) {
        boolean construct = (byte) a[0] == CONSTRUCT;
        String name = Native.readString(a[1]).toString();
        List<Proc> members = Proc.listAt(a[2], a[3]);
        Directives given = new Directives(a[4], a[5]);
        InfoReply reply = new InfoReply(a[6], a[7]);
        ServedJob job = JobTable.anyOf(members);
        // libpmix would pass a returned error to the last rank only, and leave the others waiting.
        if (job == null || given.keys().contains("pmix.grp.add") || given.keys().contains("pmix.grp.btstrp")) {
            reply.send(Library.NOT_SUPPORTED);
            return Library.SUCCESS;
        }
        // Unless this is done at once, libpmix 5 makes the upcall twice, and frees its request twice.
        if (!construct && given.isSet(LOCAL_ONLY)) {
            forget(name);
            return Library.OPERATION_SUCCEEDED;
        }
        Part own = new Part(
                given.isSet("pmix.grp.actxid") ? ThreadLocalRandom.current().nextLong(1, CONTEXT_IDS) : 0,
                given.text(ENDPOINTS).orElse(Bytes.EMPTY),
                MemberInfos.pack(job.library(), a[4], a[5]));
        Consumer<Modex> done = result -> {
            if (result.status() != Library.SUCCESS) {
                reply.send(result.status());
            } else if (construct) {
                constructed(job, name, members, Part.merge(result.data()), reply);
            } else {
                forget(name);
                reply.send(Library.SUCCESS);
            }
        };
        if (given.isSet(LOCAL_ONLY)) {
            job.requests().post(() -> done.accept(new Modex(Library.SUCCESS, own.encode())));
        } else {
            Duration limit = Duration.ofSeconds(given.get("pmix.timeout")
                    .or(() -> given.get(GroupTranslator.HIDDEN_TIMEOUT))
                    .map(Value::integer)
                    .orElse(0));
            TimedFence fence = new TimedFence(
                    (series, contribution, met) -> job.relations().fence(series, members, contribution, met),
                    (construct ? "group " : "end of group ") + name,
                    done);
            job.node().loop().post(() -> fence.enter(own.encode(), job.node().loop(), limit));
        }
        return Library.SUCCESS;
    }

    private static void forget(String group) {
        JobTable.all().forEach(job -> job.groups().remove(group));
    }

    private static void constructed(ServedJob job, String name, List<Proc> members, Part all, InfoReply reply) {
        job.groups().put(name, members);
        Infos infos = new Infos(job.library()).procs("pmix.grp.mbrs", members);
        if (all.contextId != 0) {
            infos.size("pmix.grp.ctxid", all.contextId);
            // libpmix files them under the context id, and never answers if it gets them without one.
            all.infos.forEach(infos::packed);
        }
        if (!all.endpoints.isEmpty()) {
            infos.bytes(ENDPOINTS, all.endpoints);
        }
        reply.send(Library.SUCCESS, infos);
    }
}
