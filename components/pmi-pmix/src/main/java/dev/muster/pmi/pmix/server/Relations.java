package dev.muster.pmi.pmix.server;

import static java.util.Objects.requireNonNull;

import dev.muster.core.Bytes;
import dev.muster.core.Namespace;
import dev.muster.core.Ranges;
import dev.muster.core.WireWriter;
import dev.muster.pmi.OtherJobs;
import dev.muster.pmi.PmiHost;
import dev.muster.pmi.pmix.abi.Library;
import dev.muster.pmi.pmix.abi.Proc;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.slf4j.Logger;

/** What involves other jobs: spawning, fences and data. Its methods may be called on any thread, and reply on the loop. */
public final class Relations {
    private static final Modex UNREACHABLE = new Modex(Library.UNREACHABLE, Bytes.EMPTY);

    private final PmiHost host;
    private final PendingReplies replies;
    private final KnownJobs knownJobs;
    private final Logger log;

    Relations(PmiHost host, PendingReplies replies, KnownJobs knownJobs, Logger log) {
        this.host = host;
        this.replies = replies;
        this.knownJobs = knownJobs;
        this.log = log;
    }

    /** Replies with the new job's name, or with nothing if it could not be started. */
    public void spawn(int rank, List<OtherJobs.ProgramWithKeys> programs, Consumer<Optional<String>> reply) {
        replies.run(
                reply,
                Optional.empty(),
                answer -> host.others()
                        .spawnWithKeys(
                                rank,
                                programs,
                                Bytes.EMPTY,
                                child -> knownJobs.introduce(child, () -> answer.accept(Optional.of(child.name()))),
                                why -> {
                                    log.info("rank {} could not spawn: {}", rank, why);
                                    answer.accept(Optional.empty());
                                }));
    }

    /** A fence, connect or disconnect, for all of this node's ranks among the members, of whichever job. */
    public void fence(String series, List<Proc> members, Bytes contribution, Consumer<Modex> reply) {
        Map<String, List<Integer>> ranksOfJobs = new TreeMap<>();
        members.forEach(member -> ranksOfJobs
                .computeIfAbsent(member.job(), _ -> new ArrayList<>())
                .add(member.rank()));
        replies.run(
                reply,
                UNREACHABLE,
                answer -> PendingReplies.<String, Optional<Namespace>>forAll(
                        ranksOfJobs.keySet(), knownJobs::find, jobs -> {
                            if (jobs.contains(Optional.<Namespace>empty())) {
                                answer.accept(UNREACHABLE);
                                return;
                            }
                            Map<String, Ranges> all = new TreeMap<>();
                            for (Optional<Namespace> found : jobs) {
                                Namespace job = found.orElseThrow();
                                List<Integer> ranks = requireNonNull(ranksOfJobs.get(job.name()));
                                if (ranks.stream().anyMatch(rank -> rank != Proc.EVERY_RANK && !has(job, rank))) {
                                    answer.accept(new Modex(Library.BAD_PARAMETER, Bytes.EMPTY));
                                    return;
                                }
                                all.put(
                                        job.name(),
                                        ranks.contains(Proc.EVERY_RANK) ? Ranges.below(job.size()) : Ranges.of(ranks));
                            }
                            host.others()
                                    .fence(
                                            series,
                                            all,
                                            contribution,
                                            parts -> answer.accept(new Modex(Library.SUCCESS, Bytes.join(parts))),
                                            why -> {
                                                log.info("a {} among jobs failed: {}", series, why);
                                                answer.accept(UNREACHABLE);
                                            });
                        }));
    }

    /** Gets the data of a rank of a job that is not served here. That of the job as a whole comes with meeting it. */
    public void fetch(Proc proc, Consumer<Modex> reply) {
        replies.run(
                reply,
                UNREACHABLE,
                answer -> knownJobs.find(proc.job(), job -> {
                    if (job.isPresent() && proc.rank() == Proc.EVERY_RANK) {
                        answer.accept(new Modex(Library.SUCCESS, Bytes.EMPTY));
                    } else if (job.isPresent() && has(job.get(), proc.rank())) {
                        host.others()
                                .ask(
                                        proc.job(),
                                        proc.rank(),
                                        new WireWriter().number(proc.rank()).toBytes(),
                                        data -> answer.accept(
                                                data.map(Modex::decode).orElse(Modex.NOT_FOUND)));
                    } else {
                        answer.accept(Modex.NOT_FOUND);
                    }
                }));
    }

    private static boolean has(Namespace job, int rank) {
        return rank >= 0 && rank < job.size();
    }
}
