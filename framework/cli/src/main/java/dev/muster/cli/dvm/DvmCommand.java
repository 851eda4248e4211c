package dev.muster.cli.dvm;

import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import dev.muster.cli.dialect.CommandReader;
import dev.muster.cli.options.Syntax;
import dev.muster.cli.text.Printer;
import dev.muster.cli.text.Table;
import dev.muster.core.Bytes;
import dev.muster.core.Refusal;
import dev.muster.dvm.ControlMessages.AskGpus;
import dev.muster.dvm.ControlMessages.AskHosts;
import dev.muster.dvm.ControlMessages.ChangeDvm;
import dev.muster.dvm.ControlMessages.DvmGpus;
import dev.muster.dvm.ControlMessages.DvmHosts;
import dev.muster.dvm.ControlMessages.HostGpus;
import dev.muster.dvm.ControlMessages.Notice;
import dev.muster.dvm.DvmConnection;
import dev.muster.dvm.DvmFolder;
import dev.muster.dvm.DvmHost;
import dev.muster.dvm.Frame;
import dev.muster.dvm.JobResult;
import dev.muster.dvm.Submission;
import dev.muster.posix.io.StandardStreams;
import dev.muster.server.dvm.DvmNameLock;
import dev.muster.server.dvm.DvmServer;
import dev.muster.server.dvm.DvmStarter;
import dev.muster.server.dvm.TemporaryDvm;
import dev.muster.server.job.PlainRun;
import dev.muster.server.node.Configuration;
import dev.muster.server.node.Invocation;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** {@code muster dvm}: starts, shows, changes and stops the daemons that stay up. */
public final class DvmCommand {
    private static final String USAGE = """
            Usage: muster dvm start [--name NAME] [OPTION...]
                   muster dvm exec [OPTION...] -- COMMAND [ARGUMENT...]
                   muster dvm list [--json]
                   muster dvm add [--name NAME] HOST[:SLOTS]...
                   muster dvm drain [--name NAME] HOST...
                   muster dvm stop [--name NAME]
            Keeps daemons up, so that 'muster run --dvm NAME' starts a job at once.
            With exec, a private DVM runs each mpirun of the command, and ends with the command.
            A drained host takes no new job, and leaves when its jobs have ended. Stopping ends all jobs.
            """;
    private static final int SILENCE_SECONDS = 5;

    private DvmCommand() {}

    public static int run(Invocation invocation, List<Bytes> arguments) {
        // The launcher script has run every exec that is well formed. The options of a command must not be read here.
        boolean exec = arguments.size() > 1
                && arguments.getFirst().toString().equals(TemporaryDvm.EXEC)
                && !arguments.get(1).toString().matches("-h|--?help|--?version");
        DvmLine line = DvmLine.parse(exec ? arguments.subList(0, 1) : arguments);
        line.syntax().answerQuestions(invocation, line.lines(), USAGE);
        if (line.action().equals(TemporaryDvm.EXEC)) {
            throw new Refusal(
                    "'muster dvm exec' needs its options first, and then -- and a command",
                    "Write it as in: muster dvm exec --host a,b -- ctest -j8");
        }
        line.check();
        DvmFolder folder = new DvmFolder();
        Path _ = folder.socket(line.name());
        List<String> living = new ArrayList<>(DvmNameLock.sweep(folder));
        if (line.action().equals("start")) {
            return DvmStarter.start(invocation, arguments);
        }
        if (Syntax.has(line.lines(), "name") && !living.contains(line.name())) {
            throw folder.absent(line.name());
        }
        if (line.action().equals("list")) {
            living.removeIf(name -> Syntax.has(line.lines(), "name") && !name.equals(line.name()));
            return list(folder, living, Syntax.has(line.lines(), "json"));
        }
        return order(folder, line, arguments);
    }

    /** Makes this process the head that {@code muster dvm start} or {@code exec} has asked for. */
    public static int runHead(Invocation invocation, List<Bytes> arguments) {
        DvmLine typed = DvmLine.parse(arguments);
        if (typed.action().equals(TemporaryDvm.EXEC)) {
            typed.check();
            if (!Syntax.has(typed.lines(), "name")) {
                List<Bytes> named = new ArrayList<>(arguments);
                named.add(Bytes.utf8("--name=" + TemporaryDvm.nameForCommand()));
                typed = DvmLine.parse(named);
            }
            // A head that was killed together with its command has left its files.
            List<String> _ = DvmNameLock.sweep(new DvmFolder());
        }
        CommandReader.Given given = new CommandReader(PlainRun.origin(invocation)).given(typed.lines());
        DvmLine line = new DvmLine(typed.syntax(), given.lines(), typed.action(), typed.words());
        return DvmServer.run(
                invocation,
                line,
                Configuration.loadForDvm(invocation, given.settings()),
                new DvmRequestParser(line.name()));
    }

    private static int order(DvmFolder folder, DvmLine line, List<Bytes> arguments) {

        try (DvmConnection dvm = DvmConnection.open(folder, line.name())) {
            dvm.send(0, new ChangeDvm(new Submission(arguments, false)));
            Record answer = dvm.next().message();
            for (; answer instanceof Notice notice; answer = dvm.next().message()) {
                System.err.print(StandardStreams.prefixed(notice.text().toString()));
            }
            if (line.action().equals("stop")) {
                awaitEnd(dvm);
            }
            return ((JobResult) answer).status();
        }
    }

    private static void awaitEnd(DvmConnection dvm) {
        try {
            Frame _ = dvm.next();
        } catch (Refusal e) {
            // The connection ends with the head's process.
        }
    }

    private static int list(DvmFolder folder, List<String> names, boolean asJson) {
        JsonArray dvms = new JsonArray();
        List<String> texts = new ArrayList<>();
        for (String name : names) {
            int pid = DvmNameLock.pid(folder, name);
            Optional<List<DvmHost>> answer =
                    ask(folder, name, new AskHosts()).map(DvmHosts.class::cast).map(DvmHosts::hosts);
            Map<String, HostGpus> gpus = new HashMap<>();
            answer.flatMap(_ -> ask(folder, name, new AskGpus()))
                    .ifPresent(reply -> ((DvmGpus) reply).hosts().forEach(host -> gpus.put(host.host(), host)));
            List<DvmHost> hosts = answer.orElse(List.of());
            JsonObject dvm = new JsonObject();
            dvm.addProperty("name", name);
            dvm.addProperty("pid", pid);
            dvm.addProperty("answers", answer.isPresent());
            dvm.addProperty("log", folder.log(name).toString());
            dvm.add("hosts", json(hosts, gpus));
            dvms.add(dvm);
            texts.add("DVM " + name + " (pid " + pid + "): " + (answer.isEmpty() ? "no answer\n" : text(hosts, gpus)));
        }
        JsonObject all = new JsonObject();
        all.add("dvms", dvms);
        return Printer.print(asJson ? all + "\n" : String.join("\n", texts));
    }

    private static Optional<Record> ask(DvmFolder folder, String name, Record question) {
        try (DvmConnection dvm = DvmConnection.open(folder, name)) {
            var _ = CompletableFuture.runAsync(
                    dvm::close, CompletableFuture.delayedExecutor(SILENCE_SECONDS, TimeUnit.SECONDS));
            dvm.send(0, question);
            return Optional.of(dvm.next().message());
        } catch (Refusal e) {
            return Optional.empty();
        }
    }

    private static JsonArray json(List<DvmHost> hosts, Map<String, HostGpus> gpus) {
        JsonArray all = new JsonArray();
        for (DvmHost host : hosts) {
            JsonObject one = new JsonObject();
            one.addProperty("name", host.name());
            one.addProperty("slots", host.slots());
            one.addProperty("used", host.used());
            one.addProperty("state", host.state());
            HostGpus known = gpus.get(host.name());
            JsonArray held = new JsonArray();
            if (known != null) {
                Arrays.stream(known.held().toArray()).forEach(held::add);
            }
            one.addProperty("gpus", known == null ? null : known.count());
            one.addProperty("gpusUsed", new BigDecimal(decimal(known == null ? 0 : known.usedThousandths())));
            one.add("gpusHeld", held);
            all.add(one);
        }
        return all;
    }

    private static String text(List<DvmHost> hosts, Map<String, HostGpus> gpus) {
        long allGpus = gpus.values().stream().mapToLong(HostGpus::count).sum();
        long usedGpus =
                gpus.values().stream().mapToLong(HostGpus::usedThousandths).sum();
        Table table = allGpus == 0
                ? new Table("HOST", "SLOTS", "USED", "STATE")
                : new Table("HOST", "SLOTS", "USED", "STATE", "GPUS IN USE");
        long slots = 0;
        long used = 0;
        for (DvmHost host : hosts) {
            List<String> cells = new ArrayList<>(
                    List.of(host.name(), Integer.toString(host.slots()), Integer.toString(host.used()), host.state()));
            if (allGpus > 0) {
                cells.add(inUse(gpus.get(host.name())));
            }
            table.add(cells.toArray(String[]::new));
            slots += host.slots();
            used += host.used();
        }
        return used + " of " + slots + " slots"
                + (allGpus == 0 ? "" : " and " + decimal(usedGpus) + " of " + allGpus + " GPUs") + " in use\n" + table;
    }

    private static String inUse(@Nullable HostGpus gpus) {
        return gpus == null
                ? "-"
                : decimal(gpus.usedThousandths()) + " of " + gpus.count()
                        + (gpus.held().isEmpty() ? "" : " (" + gpus.held().named("GPU") + ")");
    }

    private static String decimal(long thousandths) {
        return BigDecimal.valueOf(thousandths, 3).stripTrailingZeros().toPlainString();
    }
}
