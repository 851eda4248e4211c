package dev.muster.server.node;

import dev.muster.core.Environment;
import dev.muster.core.Refusal;
import dev.muster.mca.BundleCatalog;
import dev.muster.mca.Catalog;
import dev.muster.mca.Plugin;
import dev.muster.mca.PluginFault;
import dev.muster.mca.PluginFolders;
import dev.muster.mca.PluginTrust;
import dev.muster.mca.Setting;
import dev.muster.mca.SettingSources;
import dev.muster.mca.Settings;
import dev.muster.posix.child.Guardian;
import dev.muster.posix.child.ScratchFolders;
import dev.muster.posix.io.EpollLoop;
import dev.muster.posix.io.Shortage;
import dev.muster.posix.io.StandardStreams;
import dev.muster.posix.io.WorkerThread;
import dev.muster.posix.process.AtExit;
import dev.muster.posix.process.Cpus;
import dev.muster.posix.process.DescriptorLimit;
import dev.muster.posix.process.ThisProcess;
import dev.muster.posix.signal.Signals;
import dev.muster.rmaps.Topology;
import dev.muster.runtime.ErrorExplainer;
import dev.muster.runtime.Frameworks;
import dev.muster.runtime.Installation;
import dev.muster.runtime.LaunchScratch;
import dev.muster.runtime.UserTerminal;
import dev.muster.server.preload.LocalInstallation;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import org.jspecify.annotations.Nullable;

/** What one invocation sets up, and takes down again: the OSGi framework, the loop, and the guardian. */
public final class Invocation {
    public final Startup startup = new Startup();
    private final Product product;
    private final Environment environment = ThisProcess.environment();
    private final Guardian guardian = new Guardian();
    private final ScratchFolders scratch = new ScratchFolders(guardian, environment);
    private final FutureTask<List<Object>> facilities = new FutureTask<>(this::prepare);

    private @Nullable Catalog catalog;
    private @Nullable List<Setting> standing;
    private @Nullable List<Setting> locks;
    private Consumer<String> bugLog = _ -> {};

    public Invocation(Product product) {
        this.product = product;
        // Standard output is the ranks' alone, whatever a plug-in prints.
        System.setOut(System.err);
    }

    public Product product() {
        return product;
    }

    public Environment environment() {
        return environment.copy();
    }

    /** The installation's own folder of plug-ins, and then the user's. */
    private List<String> pluginFolders() {
        return PluginFolders.of(product.home(), environment);
    }

    /** Returns the settings of the site's and the user's files, with the locked ones last. */
    public List<Setting> standingSettings() {
        if (standing == null) {
            List<Setting> read = SettingSources.standing(product.home(), environment);
            for (Setting lock : locks()) {
                read.add(lock.locked());
            }
            standing = List.copyOf(read);
        }
        return standing;
    }

    /** Returns the site's locked settings, as they were when this process first read them. */
    List<Setting> locks() {
        if (locks == null) {
            locks = SettingSources.locked(product.home());
        }
        return locks;
    }

    /** Returns the components. The first call starts the OSGi framework. */
    public Catalog catalog() {
        if (catalog != null) {
            return catalog;
        }
        List<Path> plugins = PluginFolders.jarsIn(pluginFolders());
        BundleCatalog started = startFramework(!plugins.isEmpty());
        if (!plugins.isEmpty()) {
            started.addPlugins(plugins, new PluginTrust(product.home()), Invocation::warn);
        }
        return started;
    }

    /** A daemon has the head's plug-ins, whatever else its own folders hold. */
    Catalog startCatalogLikeHead(List<Plugin> plugins) {
        BundleCatalog started = startFramework(!plugins.isEmpty());
        if (!plugins.isEmpty()) {
            started.expectPlugins(plugins, new PluginTrust(product.home()), Invocation::warn);
        }
        return started;
    }

    public String launcher() {
        return product.home() + "/bin/muster";
    }

    /** What a head needs to start daemons that match it. */
    public Installation installation() {
        return installation(List.of());
    }

    /** The same for a DVM, whose daemons the launcher script tunes for a long life. */
    public Installation installationForDvm() {
        return installation(List.of("--for-dvm"));
    }

    private Installation installation(List<String> scriptOptions) {
        List<String> command = new ArrayList<>(List.of(launcher(), "daemon"));
        command.addAll(scriptOptions);
        command.add(System.getProperty("java.home"));
        if (environment.text("MUSTER_STOCK_FELIX").orElse("").equals("1")) {
            // ssh passes on no variables. env would take a path with a "=" in it for one.
            command.addAll(0, List.of("/bin/sh", "-c", "MUSTER_STOCK_FELIX=1 exec \"$@\"", "sh"));
        }
        return new Installation(
                product.version(), product.home().toString(), command, catalog == null ? List.of() : catalog.plugins());
    }

    /** Returns what the user is to read about a problem. It names the plug-in at fault, if there is one. */
    public String explain(Throwable problem) {
        Throwable cause = problem;
        while (!(cause instanceof Refusal) && cause.getCause() != null) {
            cause = cause.getCause();
        }
        if (cause instanceof Refusal refusal) {
            Optional<String> plugin = catalog == null ? Optional.empty() : catalog.authorOf(refusal);
            return refusal.getMessage()
                    .replaceFirst(
                            "(?m)$",
                            plugin.map(jar -> Matcher.quoteReplacement(" (from the plug-in " + jar + ")"))
                                    .orElse(""));
        }
        Optional<String> shortage = Shortage.explain(problem);
        if (shortage.isPresent() && System.getenv("MUSTER_DEBUG") == null) {
            return shortage.get();
        }
        StringWriter trace = new StringWriter();
        problem.printStackTrace(new PrintWriter(trace));
        bugLog.accept(trace.toString().strip());
        if (System.getenv("MUSTER_DEBUG") != null) {
            return trace.toString().strip();
        }
        Optional<PluginFault> fault = catalog == null ? Optional.empty() : catalog.blame(problem);
        if (fault.isPresent()) {
            return fault.get().refusal().getMessage();
        }
        return "internal error: " + cause
                + "\nThis is a bug in Muster or a plug-in. With MUSTER_DEBUG=1 it shows where.";
    }

    /** From now on, the stack trace of each internal error goes here as well. */
    public void logBugsTo(Consumer<String> log) {
        bugLog = log;
    }

    private static void warn(String warning) {
        System.err.print(StandardStreams.prefixed(warning));
    }

    private BundleCatalog startFramework(boolean forPlugins) {
        BundleCatalog started = product.start(scratch::createInMemory, forPlugins);
        catalog = started;
        if (forPlugins) {
            // Plug-ins run on this thread, and the usual context would show them the whole class path.
            Thread.currentThread().setContextClassLoader(new JdkClassLoader());
        }
        return started;
    }

    /** Has a second thread do what can go beside the start of the OSGi framework. {@link #openNode} waits for it. */
    public Invocation prepared() {
        return prepared(() -> {});
    }

    /** The same, after which that thread does {@code more}, for which nothing waits. */
    public Invocation prepared(Runnable more) {
        Runnable both = () -> {
            facilities.run();
            more.run();
        };
        new Thread(both, "muster-prepare").start();
        return this;
    }

    private List<Object> prepare() {

        DescriptorLimit.reserveForStart();
        // Inherited as ignored, SIGCHLD would make the kernel drop the ranks' exit statuses.
        Signals.restoreDefault(Signals.CHLD);
        // A script's "&" leaves it ignored.
        Signals.restoreDefault(Signals.QUIT);
        EpollLoop loop = new EpollLoop();
        // Until there are ranks to pass them to, these must not end Muster.
        Signals.handle(Signals.USR1, loop, () -> {});
        Signals.handle(Signals.USR2, loop, () -> {});
        Topology machine = Sysfs.read(Sysfs.ROOT, Cpus.allowed());
        scratch.removeStale();
        WorkerThread remover = new WorkerThread("muster-remover", loop);
        LaunchScratch ofLaunch = () -> {
            ScratchFolders.Part part = scratch.part();
            return new LaunchScratch.Part(part, () -> remover.submit(part::removeAll));
        };
        return List.of(
                loop,
                ofLaunch,
                (ErrorExplainer) this::explain,
                guardian,
                scratch,
                machine,
                new WorkerThread("muster-spawner", loop),
                new StandardStreams(loop));
    }

    private List<Object> facilities() {
        try {
            return facilities.get();
        } catch (InterruptedException | ExecutionException e) {
            throw new IllegalStateException(e);
        }
    }

    /** The loop of the node that {@link #openNode} will return. */
    public EpollLoop loop() {
        return (EpollLoop) facilities().getFirst();
    }

    /** Returns this process's standard streams. */
    public UserTerminal terminal() {
        return new RealTerminal(loop(), (StandardStreams) facilities().getLast());
    }

    /** Returns this process as a node. */
    public RealNode openNode(int index, Settings settings) {
        List<Object> all = new ArrayList<>(facilities());
        if (settings.get(Frameworks.PRELOAD)) {
            all.add(LocalInstallation.at(product.home()));
        }
        RealNode node = new RealNode(index, settings, environment, all);
        // Ahead of the first rank, now that the second core is free.
        node.facility(WorkerThread.class).submit(guardian::wake);
        return node;
    }

    public void close() {
        AtExit.run();
        guardian.close();
    }
}
