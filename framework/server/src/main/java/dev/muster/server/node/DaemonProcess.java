package dev.muster.server.node;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.muster.core.Bytes;
import dev.muster.core.Refusal;
import dev.muster.core.protocol.Framing;
import dev.muster.mca.Catalog;
import dev.muster.mca.Selector;
import dev.muster.plm.Plm;
import dev.muster.posix.io.FdConduit;
import dev.muster.posix.io.StandardStreams;
import dev.muster.posix.signal.Signals;
import dev.muster.runtime.Frameworks;
import dev.muster.runtime.daemon.RemoteDaemon;
import dev.muster.runtime.protocol.Briefing;
import dev.muster.server.preload.LocalInstallation;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The process that a head starts on another node. It reads its instructions from standard input or a file. */
public final class DaemonProcess {
    private static final int MAX_BRIEFING_BYTES = 256 << 20;

    private DaemonProcess() {}

    /** Serves the head until it is told to end, and returns the exit status. */
    public static int run(Invocation invocation, int index, @Nullable Path briefingFile) {
        BriefingFile file = briefingFile == null ? null : new BriefingFile(briefingFile);
        greet();
        Briefing briefing = Briefing.read(
                file == null ? listen() : file.take(MAX_BRIEFING_BYTES),
                invocation.product().version());
        Path home = invocation.product().home();
        Catalog catalog = invocation.startCatalogLikeHead(
                briefing.settings().get(Frameworks.PRELOAD)
                        ? LocalInstallation.at(home).serve(briefing.installation())
                        : briefing.installation().pluginsAt(home.toString()));
        RealNode node = invocation.openNode(index, briefing.settings());
        int login = 0;
        String whyNoInput = "";
        try {
            if (briefing.input().isFor(index)) {
                login = SharedInput.take(briefing.input().name());
            }
        } catch (IOException e) {
            whyNoInput = String.valueOf(e.getMessage());
        }
        List<String> trouble = new ArrayList<>();
        RemoteDaemon daemon = new RemoteDaemon(
                node,
                new Selector(catalog, briefing.settings(), node),
                briefing,
                file == null ? FdConduit.pipes(node.loop(), login, 1) : null,
                whyNoInput,
                why -> {
                    why.ifPresent(trouble::add);
                    node.loop().stop();
                });
        if (file != null) {
            file.whenFolderRemoved(node, daemon::loginEnded);
        }
        for (int signal : new int[] {Signals.INT, Signals.HUP}) {
            Signals.handle(
                    signal, node.loop(), () -> daemon.end(Optional.of("the daemon got " + Signals.name(signal))));
        }
        Signals.handle(Signals.TERM, node.loop(), () -> daemon.terminated("the daemon got SIGTERM"));
        node.loop().run();
        trouble.forEach(why -> System.err.print(StandardStreams.prefixed(why)));
        return trouble.isEmpty() ? 0 : Refusal.EXIT_STATUS;
    }

    private static void greet() {
        try {
            new FileOutputStream(FileDescriptor.out).write(Plm.GREETING.getBytes(UTF_8));
        } catch (IOException e) {
            // A launcher need not carry output.
        }
    }

    /** Unbuffered, since what follows the briefing may be the transport's. */
    private static Bytes listen() {
        try {
            return new Framing(MAX_BRIEFING_BYTES).read(new FileInputStream(FileDescriptor.in).getChannel());
        } catch (IOException e) {
            throw notByHand();
        }
    }

    public static Refusal notByHand() {
        return new Refusal(
                "the daemon got no instructions on its standard input",
                "Only 'muster run' starts daemons. The launcher must pass its standard input on, and no start-up script may read it.");
    }
}
