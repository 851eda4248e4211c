package dev.muster.runtime;

import dev.muster.mca.Plugin;
import java.util.ArrayList;
import java.util.List;

/**
 * What a daemon needs in order to be the same Muster as the head. The paths are the head's.
 *
 * @param daemonCommand starts a daemon, given its index as a further argument. Its last word is the folder of the head's Java.
 */
public record Installation(String version, String home, List<String> daemonCommand, List<Plugin> plugins) {
    /** Returns the command for hosts that have Muster in that folder. */
    public List<String> daemonCommandAt(String otherHome) {
        List<String> words = new ArrayList<>();
        for (String word : daemonCommand) {
            words.add(word.equals(home + "/bin/muster") ? otherHome + "/bin/muster" : word);
        }
        return words;
    }

    /** Returns the plug-ins as such a host has them: those inside the installation have moved with it. */
    public List<Plugin> pluginsAt(String otherHome) {
        List<Plugin> moved = new ArrayList<>();
        for (Plugin plugin : plugins) {
            boolean inside = plugin.jar().startsWith(home + "/");
            moved.add(inside ? plugin.movedTo(otherHome + plugin.jar().substring(home.length())) : plugin);
        }
        return moved;
    }
}
