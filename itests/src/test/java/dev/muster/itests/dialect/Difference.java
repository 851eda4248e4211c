package dev.muster.itests.dialect;

import static dev.muster.itests.dialect.Peer.HYDRA4;
import static dev.muster.itests.dialect.Peer.HYDRA5;
import static dev.muster.itests.dialect.Peer.INTEL;
import static dev.muster.itests.dialect.Peer.OMPI4;
import static dev.muster.itests.dialect.Peer.OMPI5;

import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/**
 * A row of docs/reference/dialects.md that drawn lines meet, with the mismatches that it explains.
 *
 * @param words occur in that row
 */
record Difference(String words, Set<Peer> peers, Predicate<Mismatch> test) {
    private static final String OVERLOAD = "more processes than cpus|more cpus than are available";
    private static final String OVERSUBSCRIBES = "(?i)(?<!no)oversubscribe";
    private static final String SEVERAL_PROGRAMS = " p1";
    private static final String PARAMETER_POLICY = "rmaps_default_mapping_policy";

    static final List<Difference> ALL = List.of(
            // Any launcher.
            of("on which the launcher crashes", Difference::crashes, Peer.values()),
            of(
                    "A named file that cannot be read",
                    it -> it.musterRefuses("cannot read the [a-z ]+ missing"),
                    OMPI5,
                    INTEL),

            // Open MPI: hosts.
            of("Options beside `--app`", Difference::ignoresOptionsBesideApp, OMPI4),
            of(
                    "With `--nolocal` and no `-n`",
                    it -> it.lineHas("--nolocal")
                            && !it.lineHas(" -+(n|np|c) ")
                            && it.realFails("more processes than the ppr|not enough slots"),
                    OMPI4),
            of("`--host` options of several programs add up", Difference::countsRepeatedHostOnce, OMPI4),
            of("A later program starts", Difference::startsLaterProgramElsewhere, OMPI4),
            of(
                    "never raises the count of a hostfile",
                    it -> it.lineHas("file hosts -+(H|host) ") && it.musterRefuses("too few slots.*from the hostfile"),
                    OMPI4,
                    OMPI5),
            of("Ranks beyond the slots are shared evenly", Difference::overfillsFirstHost, OMPI5),
            of("too few slots for its share of `ppr`", Difference::cutsShareOfPattern, OMPI4, OMPI5),
            of(
                    "Each program gets the whole count of `-N`",
                    it -> it.lineHas(SEVERAL_PROGRAMS)
                            && it.lineHas(" -N ")
                            && it.realFails("more processes than the ppr"),
                    OMPI5),
            of("`--rank-by span` needs", it -> it.musterRefuses("cannot number ranks across"), OMPI5),
            of(
                    "may stand beside `--byslot`",
                    it -> it.lineHas("--by(slot|node)") && it.realFails("Conflicting directives for ranking"),
                    OMPI4),
            of("Forms of policies", Difference::refusesFormOfPolicy, OMPI5),
            of("counts beside a policy", Difference::dropsOversubscribe, OMPI5),
            of(
                    "Local ranks ascend",
                    it -> it.isIn(".*(LOCAL|NODE)_RANK")
                            && it.lineHas(OVERSUBSCRIBES)
                            && it.real("host").equals(it.muster("host")),
                    OMPI5),
            of(
                    "`--map-by seq` without `-n`",
                    it -> !it.lineHas(" -+(n|np|c) ") && it.realFails("not enough node entries"),
                    OMPI4),

            // Open MPI: binding.
            of(
                    "gives each rank one core of the set",
                    it -> it.isIn("cpus")
                            && it.lineHas("(core|hwthread) --cpu-(set|list) 0,1")
                            && it.real("cpus").equals("0-1"),
                    OMPI4),
            of(
                    "`PE=1` may stand beside",
                    it -> it.realFails(
                                    "cpus-per-proc: 1 .* policy given: (SOCKET|NUMA)|the \"PE=N\" option: Policy: NONE")
                            || (it.lineHas("(bind-to|binding_policy)[ =\"]+none")
                                    && it.realFails("has less cpus than requested")),
                    OMPI4,
                    OMPI5),
            of("goes with any mapping and binding", Difference::mishandlesCpuSet, OMPI4, OMPI5),
            of("any number may share a socket", Difference::refusesOverload, OMPI4, OMPI5),
            of(
                    "more ranks than cores run unbound",
                    it -> !it.lineHas("bind-to|binding_policy") && it.realFails(OVERLOAD),
                    OMPI5),
            of(
                    "larger than the one it is mapped by",
                    it -> it.realFails("binding can only be done to the mapped object"),
                    OMPI5),
            of(
                    "The ranks of a rankfile may share",
                    it -> it.lineHas("rankfile")
                            && it.realFails(
                                    "resources already allocated on a node|claimed that a host was either not allocated"),
                    OMPI5),
            of("`PE=n` holds with", Difference::mishandlesCpusPerRank, OMPI4, OMPI5),
            of(
                    "Ranks that `seq` places",
                    it -> it.musterBinds(AskedCpus::byOpenMpi)
                            && it.lineHas("\\bseq\\b")
                            && it.isRemote()
                            && it.isReallyUnbound(),
                    OMPI4),
            of(
                    "more slots than cores",
                    it -> it.musterBinds(AskedCpus::byOpenMpi)
                            && it.lineHas("(by|policy)[ =\"]*slot")
                            && it.lineHas("(:|slots=)[34]")
                            && it.isReallyUnbound(),
                    OMPI5),

            // Hydra.
            of(
                    "`HYDRA_BINDING` holds on every host",
                    it -> it.musterBinds(AskedCpus::byHydraVariable)
                            && it.lineHas("HYDRA_BINDING")
                            && it.isRemote()
                            && it.isReallyUnbound(),
                    HYDRA4,
                    HYDRA5),
            of("comes back later in the list", Difference::splitsHost, HYDRA4, HYDRA5),

            // Intel MPI.
            of("only entry of `-hosts`", it -> it.realFails("Unable to run bstrap_proxy on \\w+:\\d"), INTEL),
            of(
                    "leave the variables of `-genv`",
                    it -> it.isIn(".*")
                            && it.lineHas("-genv " + it.field())
                            && it.lineHas("-env(none|list A) \\S+ " + it.real("program")),
                    INTEL),
            of("`-wdir` holds for", Difference::keepsFolderByHost, INTEL),
            of(
                    "hold on every host, whatever `-genvlist`",
                    it -> it.musterBinds(AskedCpus::byIntelVariables)
                            && it.lineHas("I_MPI_PIN\\w*=\".*-genv(none|list)")
                            && it.isRemote(),
                    INTEL),
            of(
                    "alone on its host",
                    it -> it.musterBinds(AskedCpus::byIntelVariables)
                            && it.lineHas("PROCESSOR_LIST|\\[0x")
                            && it.realRanksOfSame("host").size() == 1
                            && it.isReallyUnbound(),
                    INTEL),
            of(
                    "Ranks go round the masks",
                    it -> it.musterBinds(AskedCpus::byIntelVariables)
                            && it.lineHas("\\[0x")
                            && it.realRanksOfSame("host").size() > 2,
                    INTEL),
            of(
                    "in the order written",
                    it -> it.musterBinds(AskedCpus::byIntelVariables)
                            && it.lineHas("PROCESSOR_LIST[ ='\"]+1,0")
                            && (it.real("cpus") + it.muster("cpus")).matches("01|10"),
                    INTEL),
            of(
                    "With the domain `numa`",
                    it -> it.musterBinds(AskedCpus::byIntelVariables)
                            && it.lineHas("DOMAIN[ ='\"]+numa.*ORDER[ ='\"]+scatter"),
                    INTEL));

    private static Difference of(String words, Predicate<Mismatch> test, Peer... peers) {
        return new Difference(words, Set.of(peers), test);
    }

    boolean explains(Mismatch mismatch) {
        return peers.contains(mismatch.verdict().peer()) && test.test(mismatch);
    }

    private static boolean crashes(Mismatch it) {
        return it.verdict().real().broke() || it.realFails("UNPACK_INADEQUATE_SPACE|PACK-ORTE-ATTR");
    }

    /** Its ranks then run on the head, without the variables. */
    private static boolean ignoresOptionsBesideApp(Mismatch it) {
        if (it.lineHas("as-root.* -+(H|host|hostfile|machinefile) .*--app")
                && (it.realFails("already filled|No nodes are available")
                        || (it.followsFromHosts() && !it.isRemote()))) {
            return true;
        }
        return it.isIn("A|B") && it.lineHas("as-root.* -x '?" + it.field() + ".*--app");
    }

    private static boolean countsRepeatedHostOnce(Mismatch it) {
        boolean repeated = it.lineHas("-(H|host) (node\\d).* p\\d.*-(H|host) \\2")
                || it.lineHas("-(H|host) (head|localhost).* p\\d.*-(H|host) (head|localhost)");
        return repeated
                && (it.realFails("already filled|not enough slots")
                        || (it.isIn("cpus") && it.lineHas(OVERSUBSCRIBES) && it.isReallyUnbound())
                        || it.followsFromHosts());
    }

    private static boolean startsLaterProgramElsewhere(Mismatch it) {
        if (!it.followsFromHosts() || !it.lineHas(SEVERAL_PROGRAMS) || !it.lineHas(OVERSUBSCRIBES)) {
            return false;
        }
        List<String> programs = it.verdict().muster().column("program");
        List<String> hosts = it.verdict().muster().column("host");
        int first = programs.lastIndexOf("p0") + 1;
        return it.verdict().real().column("host").subList(0, first).equals(hosts.subList(0, first))
                && musterSharesEvenly(it)
                && programs.stream().distinct().skip(1).allMatch(program -> {
                    int start = programs.indexOf(program);
                    return it.slots()
                            .firstFreeAfter(hosts.subList(0, start))
                            .map(hosts.subList(start, programs.lastIndexOf(program) + 1)::contains)
                            .orElse(true);
                });
    }

    private static boolean overfillsFirstHost(Mismatch it) {
        return it.followsFromHosts()
                && it.lineHas(OVERSUBSCRIBES)
                && !it.lineHas("(map-by|mapping_policy)[ =\"]+(slot|node|seq|ppr)|--by(slot|node)")
                && it.realValuesAmongSame("host", "program") == 1
                && it.slots().areExceededBy(it.verdict().real().column("host"))
                && musterSharesEvenly(it);
    }

    /** It holds after each program. */
    private static boolean musterSharesEvenly(Mismatch it) {
        List<String> programs = it.verdict().muster().column("program");
        List<String> hosts = it.verdict().muster().column("host");
        List<String> names = programs.stream().distinct().toList();
        return names.stream()
                .allMatch(name -> it.slots()
                        .areSharedEvenlyBy(hosts.subList(0, programs.lastIndexOf(name) + 1), names.indexOf(name) + 1));
    }

    /** The host that Muster names has fewer slots than its share, and the real launcher gave it only that many ranks. */
    private static boolean cutsShareOfPattern(Mismatch it) {
        int each =
                it.verdict().line().find("ppr:(\\d+):").map(Integer::parseInt).orElse(0);
        int share = it.lineHas("ppr:\\d+:core") ? each * AskedCpus.COUNT : each;
        List<String> hosts = it.verdict().real().column("host");
        return it.slots().byHost().entrySet().stream()
                .anyMatch(host -> host.getValue() < share
                        && Collections.frequency(hosts, host.getKey()) == host.getValue()
                        && (hosts.size() > host.getValue() || !it.lineHas(" -+(n|np|c) "))
                        && it.musterRefuses(
                                "too few slots.* " + host.getKey().replace("head", "(head|localhost)") + ":"));
    }

    private static boolean refusesFormOfPolicy(Mismatch it) {
        return (it.lineHas(PARAMETER_POLICY) && it.realFails("PPR: \\d:\\w+:\\w|not recognized: Directive: socket"))
                || it.realFails("When ranking by FILL or by SPAN, you must map by an object")
                || (it.lineHas("\\bseq\\b") && !it.lineHas("host") && it.realFails("No nodes are available"));
    }

    /** Where the option counts, Open MPI 5 itself binds no rank of an overfull job, nor any that a pattern places. */
    private static boolean dropsOversubscribe(Mismatch it) {
        return it.lineHas(PARAMETER_POLICY)
                && it.lineHas("-oversubscribe")
                && (it.realFails("more processes than the ppr|not enough slots|already filled")
                        || (it.isIn("cpus")
                                && (it.lineHas("ppr:")
                                        || it.slots()
                                                .areExceededBy(
                                                        it.verdict().muster().column("host")))
                                && it.muster("cpus").equals(AskedCpus.ALL)));
    }

    private static boolean mishandlesCpuSet(Mismatch it) {
        return it.lineHas("--cpu-(set|list)")
                && (it.realFails("New policy: RANK_FILE|binding policy given: CPUSET|too many directives")
                        || (it.isIn("cpus") && it.lineHas("pernode") && it.isReallyUnbound()));
    }

    /** On another host, the daemon of version 4 ends with the refusal, and only its loss is reported. */
    private static boolean refusesOverload(Mismatch it) {
        boolean shares = it.lineHas("(bind-to|binding_policy)[ =\"]+(socket|package|numa|l[123]cache)")
                || (it.lineHas(OVERSUBSCRIBES) && it.lineHas("(?i)bind-to|binding_policy|:pe="));
        return shares && it.realFails(OVERLOAD + "|Out of resource|lost communication with a remote daemon");
    }

    private static boolean mishandlesCpusPerRank(Mismatch it) {
        return (it.lineHas("(?i)hwthread:pe=2") && it.realFails("has less cpus than requested"))
                || (it.lineHas("(?i)ppr:1:core:pe=2")
                        && it.isIn("cpus")
                        && it.muster("cpus").matches("\\d+-\\d+"));
    }

    /** Each entry has a proxy of its own, whose ranks count from 0. */
    private static boolean splitsHost(Mismatch it) {
        return it.isIn("cpus|MPI_LOCAL.*")
                && it.realRanksOfSame("host").stream()
                                .filter(rank -> "0".equals(rank.get("MPI_LOCALRANKID")))
                                .count()
                        > 1;
    }

    private static boolean keepsFolderByHost(Mismatch it) {
        return it.isIn("folder")
                && it.lineHas("-wdir .* p\\d.* " + it.real("program"))
                && !it.lineHas("-wdir \\S+ (-env[^:\\\\]*)?\\S+/rank " + it.real("program"));
    }
}
