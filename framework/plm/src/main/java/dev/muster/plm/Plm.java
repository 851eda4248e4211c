package dev.muster.plm;

import dev.muster.core.Component;
import dev.muster.core.Node;
import java.util.List;
import org.osgi.annotation.versioning.ConsumerType;

/** Starts daemons on other nodes. One component serves a run, and none is opened for a job on one machine. */
@ConsumerType
public interface Plm extends Component {
    String FRAMEWORK = "plm";

    /** A daemon writes this line on standard output before all else. What comes earlier is the login's. */
    String GREETING = "muster daemon here\n";

    /** A daemon's log lines on standard error start with this. */
    String LOG_PREFIX = "muster: [";

    /**
     * For a launcher without standard input: this, joined to the path of a file that holds the briefing, goes before the
     * daemon's index. The daemon refuses unless that file and its folder are its user's alone. It removes the file, and
     * takes the removal of the folder for the end of its input. {@link CommandStarter.Builder#withoutInput} uses it.
     */
    String BRIEFING_OPTION = "--briefing=";

    /**
     * The command with {@code --preload-muster}: a shell that reads all that it is to do from the briefing. It needs none of its
     * arguments, so a plm that cannot tell whether a shell will read its words may run the first alone.
     */
    List<String> SHELL = List.of("/bin/sh", "-s");

    /**
     * Whether the head's own node, which the job calls by that name, gets a daemon like any other. If not, the head starts that
     * node's ranks. Only a component that has a {@code variable} is asked, so that a job on one machine loads none.
     */
    default boolean startsDaemonBesideHead(Node node, String host) {
        return false;
    }

    /**
     * Opens this node's means of starting daemons. Most components return a {@link CommandStarter}.
     *
     * @param command starts a daemon on any node, once the daemon's index is added as the last argument
     */
    Starter open(Node node, List<String> command, Starter.Listener listener);

    /**
     * Whether a daemon that this fails to start is left to the next component that the user allows, with a warning. The
     * head then starts every daemon itself.
     */
    default boolean fallsBack() {
        return false;
    }
}
