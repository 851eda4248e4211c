package dev.muster.plm.ssh;

import dev.muster.core.Environment;
import dev.muster.core.Node;
import dev.muster.services.Services;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** What OpenSSH is told so that no ssh_config breaks a launch. Each option must be taken by OpenSSH 7.9. */
final class SshOptions {
    /** ssh keeps only the first such list, so a narrower one would displace that of the user's file. */
    private static final List<String> IGNORE_UNKNOWN = List.of("-o", "IgnoreUnknown=*");

    private static final List<String> SETTINGS = List.of(
            // A master would take other runs' sessions with it when it ends. One that exists is still used.
            "ControlMaster=no",
            "RemoteCommand=none",
            // It shares ssh's standard input, and could read the briefing.
            "PermitLocalCommand=no",
            // Only the first of many logins gets a local port.
            "ExitOnForwardFailure=no",
            // ssh's own words tell a dropped login from a refused one.
            "LogLevel=INFO",
            // These three came with OpenSSH 8.7.
            "SessionType=default",
            "StdinNull=no",
            "ForkAfterAuthentication=no",
            // There is no terminal to prompt on.
            "BatchMode=yes");

    private SshOptions() {}

    /** Returns the user's words with Muster's after them, since the first value of an option counts. */
    static List<String> addTo(List<String> agent) {
        List<String> words = new ArrayList<>(agent);
        String own = String.join(" ", agent).toLowerCase(Locale.ROOT);
        words.addAll(own.contains("ignoreunknown") ? 1 : words.size(), IGNORE_UNKNOWN);
        // A terminal would damage the stream, and turn the escape character on.
        words.addAll(List.of("-x", "-T"));
        if (own.contains("controlmaster") || agent.contains("-M")) {
            // A master that was asked for then leaves this run's processes, and ends after its last session.
            words.addAll(List.of("-o", "ControlPersist=1"));
        }
        for (String setting : SETTINGS) {
            words.addAll(List.of("-o", setting));
        }
        return words;
    }

    /** Returns variables by which ssh runs its proxy through {@code libexec/ssh-shell}, which gives that options too. */
    static Environment variables(Node node) {
        Environment variables = node.environment();
        String shell = System.getProperty("muster.home") + "/libexec/ssh-shell";
        if (Services.of(node).processes().exists(shell)) {
            String own = variables.text("SHELL").orElse("");
            if (!own.endsWith("/libexec/ssh-shell")) {
                variables.set("MUSTER_USER_SHELL", own.isEmpty() ? "/bin/sh" : own);
            }
            variables.set("SHELL", shell);
        }
        return variables;
    }
}
