package dev.muster.services;

import dev.muster.core.Node;
import dev.muster.core.Scratch;
import dev.muster.core.Tools;

/**
 * The services of a node. The head and every daemon have them, in the simulator too. A Java rank has none. Call
 * them on the loop, unless a service says otherwise.
 */
public final class Services {
    private final Node node;

    private Services(Node node) {
        this.node = node;
    }

    public static Services of(Node node) {
        return new Services(node);
    }

    /** Runs other programs. */
    public Processes processes() {
        return node.facility(Processes.class);
    }

    /** Runs a program only for what it prints. */
    public Tools tools() {
        return (command, limit, printed) -> new ToolRun(node, command, limit, printed)::abandon;
    }

    /** Returns a new queue for calls that may block. It costs nothing while it is empty, and needs no closing. */
    public Worker newWorker() {
        return new Worker(node.loop(), node.facility(Worker.Threads.class), false);
    }

    /** Returns a worker for files, of which there may be one for each rank. They all take turns on a few threads. */
    public Worker newFileWorker() {
        return new Worker(node.loop(), node.facility(Worker.Threads.class), true);
    }

    /** Private folders, which are removed when the job ends. */
    public Scratch scratch() {
        return node.facility(Scratch.class);
    }

    /** Private sockets, on which the user's processes on this node reach a component. */
    public LocalSockets localSockets() {
        return node.facility(LocalSockets.class);
    }

    /** The user's output and errors. Only a component that is opened for a job on the head has them. */
    public JobStreams streams() {
        return node.facility(JobStreams.class);
    }

    /** Writes files with the user's umask, for the same components. */
    public UserFiles userFiles() {
        return node.facility(UserFiles.class);
    }
}
