package dev.muster.odls.spawn;

import dev.muster.core.Bytes;
import dev.muster.core.Conduit;
import dev.muster.core.Environment;
import dev.muster.core.Node;
import dev.muster.core.Ranges;
import dev.muster.core.Refusal;
import dev.muster.odls.Conditions;
import dev.muster.odls.MemoryPolicy;
import dev.muster.odls.RankSpec;
import dev.muster.odls.RankStreams;
import dev.muster.odls.RankTerminal;
import dev.muster.posix.Descriptors;
import dev.muster.posix.Errno;
import dev.muster.posix.Terminals;
import dev.muster.posix.child.Child;
import dev.muster.posix.child.ChildLimits;
import dev.muster.posix.child.Programs;
import dev.muster.posix.io.EpollLoop;
import dev.muster.posix.io.FdConduit;
import dev.muster.posix.io.LentInput;
import dev.muster.posix.io.Shortage;
import dev.muster.posix.process.Cpus;
import dev.muster.posix.process.Limit;
import dev.muster.posix.terminal.PseudoTerminal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Turns a {@link RankSpec} into a process. It blocks, so it runs off the loop, on any number of threads. */
final class Spawner {
    private static final int NOT_FOUND = 127;
    private static final int NOT_EXECUTABLE = 126;

    /** Why a rank did not start. */
    static final class NotStarted extends Exception {
        private static final long serialVersionUID = 1L;

        final int status;
        final String reason;

        NotStarted(int status, String problem, String remedy) {
            this(status, problem + "\n" + remedy);
        }

        NotStarted(int status, String reason) {
            this.status = status;
            this.reason = reason;
        }
    }

    record Started(Child child, RankStreams streams, long atNs) {}

    private final EpollLoop loop;

    private final Conditions conditions;
    private final ChildLimits limits;
    private final Map<Integer, MemoryPolicy> memory;
    private final @Nullable RankTerminal terminal;
    private final @Nullable LentInput lentInput;
    private final Bytes home;
    private final Consumer<String> warn;
    private final Map<Bytes, Bytes> directories = new HashMap<>();
    private final Map<String, Optional<Bytes>> programs = new HashMap<>();

    Spawner(
            Node node,
            Conditions conditions,
            Map<Integer, MemoryPolicy> memory,
            @Nullable RankTerminal terminal,
            Consumer<String> warn) {
        this.loop = node.facility(EpollLoop.class);

        this.conditions = conditions;
        Map<Limit, Long> softLimits = new HashMap<>();
        conditions.softLimits().forEach((name, soft) -> softLimits.put(Limit.valueOf(name), soft));
        this.limits = new ChildLimits(conditions.umask(), softLimits);
        this.home = Bytes.utf8(node.environment().text("HOME").orElse("/"));
        this.lentInput = LentInput.of(conditions.job());
        this.warn = warn;
        this.memory = memory;
        this.terminal = terminal;
    }

    Started start(RankSpec rank) throws NotStarted {
        Bytes directory = directory(rank);
        Bytes program = program(rank, directory);
        Environment environment = rank.environment();
        if (directory.equals(home) || rank.directoryRequired()) {
            environment.set("PWD", directory);
        }
        List<Integer> ours = new ArrayList<>();
        List<Integer> theirs = new ArrayList<>();
        try {
            int[] descriptors = new int[4];
            RankTerminal own = terminal != null && terminal.rank() == rank.rank() ? terminal : null;
            RankStreams streams = own == null
                    ? connect(rank.input(), descriptors, ours, theirs)
                    : connectTerminal(own, descriptors, ours, theirs);
            ChildLimits settings = own == null ? limits : limits.controlledByInput();
            Supplier<Integer> spawn = () -> settings.spawn(
                    program, rank.command(), environment, directory, pmiDescriptor(environment), descriptors);
            MemoryPolicy policy = memory.get(rank.rank());
            long atNs = loop.nowNs();
            int pid = onCpus(rank.cpus(), policy == null ? spawn : () -> BoundMemory.under(policy, spawn));

            Child child = new Child(loop, pid);
            ours.clear();
            return new Started(child, streams, atNs);
        } catch (Errno e) {
            throw explain(e.number(), rank.command().getFirst());
        } catch (Refusal e) {
            throw new NotStarted(Refusal.EXIT_STATUS, e.getMessage());
        } finally {
            ours.forEach(Descriptors::close);
            theirs.forEach(Descriptors::close);
        }
    }

    /** The rank has its PMI socket as descriptor 3, and also as the one that {@code PMI_FD} names. */
    private static int pmiDescriptor(Environment environment) {
        try {
            return Integer.parseInt(environment.text("PMI_FD").orElse("3"));
        } catch (NumberFormatException e) {
            return 3;
        }
    }

    private static int onCpus(Ranges cpus, Supplier<Integer> spawn) {
        if (cpus.isEmpty()) {
            return spawn.get();
        }
        BitSet before = Cpus.allowed();
        BitSet bound = new BitSet();
        for (int cpu : cpus.toArray()) {
            bound.set(cpu);
        }
        Cpus.allow(bound);
        try {
            return spawn.get();
        } finally {
            Cpus.allow(before);
        }
    }

    /** Fills in the child's descriptors, and notes all that it opens in the two lists. */
    private RankStreams connect(RankSpec.Input source, int[] descriptors, List<Integer> ours, List<Integer> theirs) {
        BiFunction<Integer, Descriptors.Pair, Integer> keep = (target, pair) -> {
            descriptors[target] = pair.theirs();
            theirs.add(pair.theirs());
            ours.add(pair.ours());
            return pair.ours();
        };
        Conduit input = null;
        if (source == RankSpec.Input.FORWARDED) {
            input = FdConduit.writing(loop, keep.apply(0, Descriptors.pipeToChild()));
        } else if (source == RankSpec.Input.EMPTY) {
            descriptors[0] = Descriptors.openNull();
            theirs.add(descriptors[0]);
        } else if (lentInput != null) {
            descriptors[0] = lentInput.copy();
            theirs.add(descriptors[0]);
        }
        OptionalInt size = conditions.terminalSize();
        Conduit output = FdConduit.reading(
                loop,
                keep.apply(1, size.isPresent() ? Terminals.fromChild(size.getAsInt()) : Descriptors.pipeFromChild()));
        descriptors[2] = descriptors[1];
        Conduit errors = conditions.errorsToOutput()
                ? null
                : FdConduit.reading(loop, keep.apply(2, Descriptors.pipeFromChild()));
        return new RankStreams(input, output, errors, FdConduit.socket(loop, keep.apply(3, Descriptors.socketPair())));
    }

    /** Like {@link #connect}, for the rank whose three streams are a terminal. */
    private RankStreams connectTerminal(
            RankTerminal wanted, int[] descriptors, List<Integer> ours, List<Integer> theirs) {
        PseudoTerminal opened = new PseudoTerminal(loop, wanted.size(), wanted.modes());
        ours.addAll(List.of(opened.ends().ours(), opened.ends().theirs()));
        Descriptors.Pair pmi = Descriptors.socketPair();
        ours.add(pmi.ours());
        theirs.add(pmi.theirs());
        Arrays.fill(descriptors, opened.ends().theirs());
        descriptors[3] = pmi.theirs();
        wanted.onResize(opened::resize);
        return new RankStreams(opened.conduit(), opened.conduit(), null, FdConduit.socket(loop, pmi.ours()));
    }

    private synchronized Bytes directory(RankSpec rank) throws NotStarted {
        Bytes wanted = rank.directory();
        Bytes known = directories.get(wanted);
        if (known != null) {
            return known;
        }
        boolean present = Programs.isFolder(wanted);
        if (!present && rank.directoryRequired()) {
            throw new NotStarted(
                    Refusal.EXIT_STATUS,
                    "the folder " + wanted + " is missing or cannot be entered",
                    "Give --wdir a folder that every host has.");
        }
        if (!present) {
            warn.accept("there is no folder " + wanted + ", so the ranks start in " + home + " (--wdir picks another)");
        }
        Bytes directory = present ? wanted : home;
        directories.put(wanted, directory);
        return directory;
    }

    private synchronized Bytes program(RankSpec rank, Bytes directory) throws NotStarted {
        Bytes name = rank.command().getFirst();
        String search = name.toLatin1()
                + '\0'
                + directory.toLatin1()
                + '\0'
                + rank.environment().bytes("PATH");
        Optional<Bytes> found =
                programs.computeIfAbsent(search, _ -> Programs.find(name, rank.environment(), directory));
        if (found.isEmpty()) {
            throw new NotStarted(
                    NOT_FOUND,
                    "the program '" + name + "' was not found"
                            + (name.indexOf('/', 0) < 0
                                    ? " on PATH or in " + directory
                                    : name.at(0) == '/' ? "" : " in " + directory),
                    "Check the name, or give a path that every host has. --preload-binary sends a program along.");
        }
        return found.get();
    }

    private static NotStarted explain(int errno, Bytes name) {
        String problem = "the program '" + name + "' cannot be executed: " + Errno.describe(errno);
        return switch (errno) {
            case Errno.ENOENT ->
                new NotStarted(
                        NOT_EXECUTABLE,
                        "the interpreter or loader of '" + name + "' was not found",
                        "Check its #! line, which must not end in a carriage return, or what system it was built for.");
            case Errno.EACCES ->
                new NotStarted(NOT_EXECUTABLE, problem, "It must be a file with execute permission (chmod +x).");
            case Errno.E2BIG -> new NotStarted(NOT_EXECUTABLE, problem, "Shorten the arguments or the environment.");
            case Errno.EAGAIN ->
                new NotStarted(
                        Refusal.EXIT_STATUS, "the node has no room for another process" + Shortage.ofProcesses());
            case Errno.ENOMEM, Errno.EMFILE, Errno.ENFILE ->
                new NotStarted(
                        Refusal.EXIT_STATUS,
                        "the node has no room for another process: " + Errno.describe(errno),
                        "Raise the limits (ulimit -v, ulimit -n), or put fewer ranks on each node.");
            default -> new NotStarted(NOT_EXECUTABLE, problem, "Check that it was built for this kind of machine.");
        };
    }
}
