package dev.muster.pmi.pmix.upcalls;

import dev.muster.core.Bytes;
import dev.muster.pmi.PmiHost;
import dev.muster.pmi.pmix.abi.Directives;
import dev.muster.pmi.pmix.abi.Library;
import dev.muster.pmi.pmix.abi.Proc;
import dev.muster.pmi.pmix.server.JobTable;
import dev.muster.pmi.pmix.server.PendingReplies;
import dev.muster.pmi.pmix.server.ServedJob;
import dev.muster.posix.Native;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** Serves {@code PMIx_Log}, through which Open MPI 5 sends its help texts. */
final class LogUpcalls {
    private static final int MAX_TEXT_BYTES = 64 << 10;
    private static final long FLAGS_OFFSET = 512;
    /** PMIX_INFO_REQD_PROCESSED, with which libpmix marks what it has logged itself. */
    private static final int DONE_ALREADY = 4;

    /** Where Open MPI's texts name their sender: "Local host: node1", "PID: 123" and "[node1:00123]". */
    private static final Pattern SENDER = Pattern.compile(
            "(?im)^[ \\t]*(local |your )?(host|hostname|host name|node|pid)[ \\t]*:.*$|\\[[\\w.-]+:\\d+]");

    private record Entry(boolean isOutput, Bytes text) {}

    private LogUpcalls() {}

    /** (proc, infos, count, directives, count, callback, its argument). libpmix deadlocks if it is answered at once. */
    static int log(long[] a) {
        Proc sender = Proc.at(a[0]);
        List<Entry> entries = new ArrayList<>();
        boolean logged = false;
        for (long info = a[1]; info < a[1] + a[2] * Directives.INFO_BYTES; info += Directives.INFO_BYTES) {
            Directives one = new Directives(info, 1);
            if ((Native.intAt(info + FLAGS_OFFSET) & DONE_ALREADY) != 0) {
                logged = true;
            } else {
                one.text("pmix.log.stdout").ifPresent(text -> entries.add(new Entry(true, text)));
                one.text("pmix.log.stderr")
                        .or(() -> one.text("pmix.log.msg"))
                        .ifPresent(text -> entries.add(new Entry(false, text)));
            }
        }
        Consumer<Integer> reply = a[5] == 0 ? _ -> {} : status -> Native.call(a[5], status, a[6]);
        ServedJob job = JobTable.find(sender.job());
        if (job == null || entries.isEmpty() || !runsHere(job.host(), sender.rank())) {
            int status = logged ? Library.SUCCESS : Library.NOT_SUPPORTED;
            Thread.ofPlatform().daemon().start(() -> reply.accept(status));
        } else {
            List<Entry> chosen = new Directives(a[3], a[4]).isSet("pmix.log.once") ? entries.subList(0, 1) : entries;
            job.replies()
                    .run(
                            reply,
                            Library.UNREACHABLE,
                            answer -> PendingReplies.<Entry, Boolean>forAll(
                                    chosen,
                                    (entry, done) -> show(job, sender.rank(), entry, done),
                                    shown -> answer.accept(
                                            shown.contains(false) ? Library.UNREACHABLE : Library.SUCCESS)));
        }
        return Library.SUCCESS;
    }

    private static boolean runsHere(PmiHost host, int rank) {
        return rank >= 0
                && rank < host.namespace().size()
                && host.namespace().map().nodeOf(rank) == host.node();
    }

    private static void show(ServedJob job, int rank, Entry entry, Consumer<Boolean> done) {
        Bytes kept = entry.text.length() > MAX_TEXT_BYTES
                ? entry.text.slice(0, MAX_TEXT_BYTES).concat(Bytes.utf8(" [cut off]"))
                : entry.text;
        if (entry.isOutput) {
            job.host().print(rank, kept.at(kept.length() - 1) == '\n' ? kept : kept.concat(Bytes.utf8("\n")), done);
        } else {
            String text = kept.toString();
            String topic = job.node().get(Library.AGGREGATE_HELP)
                    ? topicOf(text, job.host().namespace().hostOf(rank))
                    : rank + " " + text;
            job.host().report(rank, topic, text);
            done.accept(true);
        }
    }

    /** Returns what is left of a text without the names of its sender's host and process. */
    static String topicOf(String text, String host) {
        return SENDER.matcher(text).replaceAll("").replaceAll("\\b" + Pattern.quote(host) + "\\b", "");
    }
}
