package dev.muster.runtime.doctor;

import static java.util.Objects.requireNonNull;

import dev.muster.core.Bytes;
import dev.muster.core.Node;
import dev.muster.mca.Selector;
import dev.muster.odls.Conditions;
import dev.muster.plm.Plm;
import dev.muster.plm.Starter;
import dev.muster.plm.Symptom;
import dev.muster.plm.Target;
import dev.muster.routed.shared.Router;
import dev.muster.runtime.Frameworks;
import dev.muster.runtime.Installation;
import dev.muster.runtime.daemon.Daemon;
import dev.muster.runtime.link.FallbackPlm;
import dev.muster.runtime.link.Links;
import dev.muster.runtime.link.Starters;
import dev.muster.runtime.placement.Destination;
import dev.muster.runtime.protocol.Briefing;
import dev.muster.runtime.protocol.DaemonMessages.CheckHost;
import dev.muster.runtime.protocol.DaemonMessages.DaemonLost;
import dev.muster.runtime.protocol.DaemonMessages.DaemonNotStarted;
import dev.muster.runtime.protocol.DaemonMessages.DaemonUp;
import dev.muster.runtime.protocol.DaemonMessages.HostChecked;
import dev.muster.runtime.protocol.Diagnosis;
import dev.muster.runtime.protocol.Finding;
import dev.muster.runtime.protocol.NeighbourMessenger;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Tries a launch on each host by itself, so that one host's trouble hides no other's. */
public final class Doctor {
    private static final Duration TIME_TO_EXAMINE = Duration.ofSeconds(30);

    /** The ways to fail that are the same with any launcher. */
    private static final List<Symptom> SYMPTOMS = List.of(
            new Symptom("there is no JDK", "Java", ""),
            new Symptom("copy of Muster", "preloading", "Check the network, and the file system of the copy there."),
            new Symptom("this host has Muster", "version", ""),
            new Symptom("oob_tcp_", "connection", ""),
            new Symptom("status 127", "installation", "Install Muster at that path there, or on a shared file system."),
            new Symptom("status 126", "installation", "Let this user execute that file there."));

    private final Node node;
    private final Daemon daemon;
    private final NeighbourMessenger neighbours;
    private final CheckHost order;
    private final Consumer<Map<String, List<Finding>>> done;
    private final Map<Integer, String> awaited = new HashMap<>();
    private final Map<String, List<Finding>> findings = new LinkedHashMap<>();
    private @Nullable Links links;

    /**
     * Makes a doctor for jobs that would start in the folder.
     *
     * @param done gets what is wrong with each host, in their order
     */
    public Doctor(
            Node node,
            Selector selector,
            Conditions conditions,
            Bytes directory,
            Consumer<Map<String, List<Finding>>> done) {
        this.node = node;
        this.done = done;
        daemon = new Daemon(node, selector);
        order = new CheckHost(conditions, directory);
        neighbours = new NeighbourMessenger(daemon.router());
        neighbours.listen(HostChecked.class, (index, answer) -> conclude(index, answer.findings()));
    }

    public void examine(List<Destination> hosts, Installation installation) {
        List<Target> remote = new ArrayList<>();
        for (Destination host : hosts) {
            int index = host.thisMachine() ? Router.HEAD : remote.size() + 1;
            awaited.put(index, host.name());
            findings.put(host.name(), List.of());
            if (host.thisMachine()) {
                ask(index);
            } else {
                remote.add(new Target(index, host.name(), host.user()));
            }
        }
        if (!remote.isEmpty()) {
            Plm plm = daemon.pin(
                    Frameworks.PLM,
                    chosen -> FallbackPlm.of(
                            chosen,
                            daemon.selector(),
                            (index, warning, _) -> findings.put(
                                    awaited.get(index), List.of(new Finding("launcher", false, warning)))));
            Bytes secret = node.random(Briefing.SECRET_BYTES);
            links = new Links(
                    node,
                    daemon.selector(),
                    daemon.router(),
                    daemon.pin(Frameworks.OOB, chosen -> chosen),
                    secret,
                    listener -> Starters.open(plm, node, installation, listener),
                    this::heard);
            Briefing briefing = new Briefing(
                    installation,
                    secret,
                    daemon.selector().settings(),
                    Router.HEAD,
                    links.transport().contact(),
                    List.of(),
                    Briefing.InputOffer.NONE);
            links.start(remote, briefing, node.get(Frameworks.LAUNCH_TIMEOUT));
        }
    }

    private void ask(int index) {
        neighbours.send(index, order);
        node.loop()
                .after(
                        TIME_TO_EXAMINE,
                        () -> conclude(
                                index,
                                List.of(
                                        new Finding(
                                                "rank",
                                                true,
                                                "the daemon is up, but a trial rank did not end\nCheck the host's file systems for one that hangs."))));
    }

    private void heard(Record news) {
        if (news instanceof DaemonUp up) {
            ask(up.index());
        } else if (news instanceof DaemonNotStarted failure) {
            conclude(
                    failure.daemon(),
                    List.of(diagnose(failure.why(), requireNonNull(links).starter())));
        } else if (news instanceof DaemonLost loss) {
            conclude(
                    loss.daemon(),
                    List.of(diagnose(loss.why(), requireNonNull(links).starter())));
        }
    }

    private static Finding diagnose(Diagnosis why, Starter starter) {
        List<Symptom> known = new ArrayList<>(SYMPTOMS);
        if (!why.remedy().isEmpty()) {
            // Muster has refused in its own words, so the launcher is not at fault.
            known.add(new Symptom("", "daemon", ""));
        }
        known.addAll(starter.symptoms());
        String said = why.detail() + "\n" + why.remedy();
        Symptom symptom = known.stream()
                .filter(candidate -> said.contains(candidate.words()))
                .findFirst()
                .orElseGet(() -> new Symptom("", "launcher", starter.remedy()));
        return new Finding(symptom.step(), true, (why.detail() + "\n" + why.remedyForStart(symptom.remedy())).strip());
    }

    private void conclude(int index, List<Finding> found) {
        String host = awaited.remove(index);
        if (host == null) {
            return;
        }
        findings.merge(
                host,
                found,
                (earlier, later) ->
                        Stream.concat(later.stream(), earlier.stream()).toList());
        if (awaited.isEmpty() && links == null) {
            done.accept(findings);
        } else if (awaited.isEmpty() && links != null) {
            links.shutDown(() -> done.accept(findings));
        }
    }
}
