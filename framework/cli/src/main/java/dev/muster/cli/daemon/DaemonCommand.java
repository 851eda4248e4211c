package dev.muster.cli.daemon;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.muster.cli.options.Syntax;
import dev.muster.core.Bytes;
import dev.muster.core.Parameter;
import dev.muster.core.Refusal;
import dev.muster.mca.Catalog;
import dev.muster.mca.Selector;
import dev.muster.mca.Setting;
import dev.muster.plm.Plm;
import dev.muster.posix.FdConduit;
import dev.muster.posix.Signals;
import dev.muster.posix.StandardStreams;
import dev.muster.runtime.daemon.RemoteDaemon;
import dev.muster.runtime.protocol.Briefing;
import dev.muster.server.node.Invocation;
import dev.muster.server.node.RealNode;
import java.io.DataInputStream;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** {@code muster daemon JAVA_HOME INDEX}: what the head starts on other nodes. The first argument is the script's. */
public final class DaemonCommand {
    private static final String USAGE = """
            Usage: muster daemon JAVA_HOME INDEX
            Serves a job on one host. Only Muster itself starts this.
            """;

    private static final int MAX_BRIEFING_BYTES = 256 << 20;

    private DaemonCommand() {}

    public static int run(Invocation invocation, List<Bytes> arguments) {
        if (arguments.size() != 2) {
            Syntax syntax = new Syntax("daemon", List.of(), Set.of());
            syntax.answerQuestions(invocation, List.of(syntax.parse(arguments).line()), USAGE);
            throw notByHand();
        }
        int index = Parameter.integer("a daemon's index", 1, 1, Integer.MAX_VALUE, "")
                .parse(arguments.getLast().toString(), Setting.COMMAND_LINE);
        Briefing briefing = Briefing.read(greetAndListen(), invocation.product().version());
        Catalog catalog =
                invocation.startCatalogLikeHead(briefing.installation().plugins());
        RealNode node = invocation.openNode(index, briefing.settings());
        List<String> trouble = new ArrayList<>();
        RemoteDaemon daemon = new RemoteDaemon(
                node,
                new Selector(catalog, briefing.settings(), node),
                briefing,
                FdConduit.pipes(node.loop(), 0, 1),
                why -> {
                    why.ifPresent(trouble::add);
                    node.loop().stop();
                });
        for (int signal : new int[] {Signals.INT, Signals.TERM, Signals.HUP}) {
            Signals.handle(
                    signal, node.loop(), () -> daemon.end(Optional.of("the daemon got " + Signals.name(signal))));
        }
        node.loop().run();
        trouble.forEach(why -> System.err.print(StandardStreams.prefixed(why)));
        return trouble.isEmpty() ? 0 : Refusal.EXIT_STATUS;
    }

    /** Unbuffered, since what follows the briefing may be the transport's. */
    private static Bytes greetAndListen() {
        try {
            new FileOutputStream(FileDescriptor.out).write(Plm.GREETING.getBytes(UTF_8));
            DataInputStream in = new DataInputStream(new FileInputStream(FileDescriptor.in));
            int length = in.readInt();
            if (length < 0 || length > MAX_BRIEFING_BYTES) {
                throw notByHand();
            }
            byte[] briefing = new byte[length];
            in.readFully(briefing);
            return Bytes.wrap(briefing);
        } catch (IOException e) {
            throw notByHand();
        }
    }

    private static Refusal notByHand() {
        return new Refusal(
                "the daemon got no instructions on its standard input",
                "Only 'muster run' starts daemons. Neither the remote shell (ssh -n) nor a login script may take that input.");
    }
}
