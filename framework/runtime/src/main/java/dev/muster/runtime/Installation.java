package dev.muster.runtime;

import dev.muster.mca.Plugin;
import java.util.List;

/**
 * What a daemon needs in order to be the same Muster as the head.
 *
 * @param daemonCommand starts a daemon, given its index as a further argument
 */
public record Installation(String version, List<String> daemonCommand, List<Plugin> plugins) {}
