package dev.muster.plm;

import dev.muster.core.Bytes;
import dev.muster.core.Environment;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.StringTokenizer;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/**
 * Tells a daemon what a scheduler has changed in the variables that the head sent it, so that its ranks get the same changes. A
 * checksum of each value travels with the variables.
 */
public final class SentVariables {
    /** What the names of the variables that hold the checksums start with. */
    public static final String PREFIX = "MUSTER_SENT_";

    /** Linux takes 128 kB for one variable. */
    private static final int MAX_LENGTH = 32 << 10;

    /** The shells between the scheduler and the daemon change these. */
    private static final Set<String> OF_A_SHELL =
            Set.of(("_ PWD OLDPWD SHLVL IFS PS1 PS2 PS3 PS4 OPTIND OPTERR PPID LINENO"
                            + " RANDOM SRANDOM SECONDS HISTCMD SHELLOPTS POSIXLY_CORRECT EPOCHSECONDS EPOCHREALTIME")
                    .split(" ", -1));

    private final Environment own;
    private final Map<String, String> checksums = new HashMap<>();

    private SentVariables(Environment own) {
        this.own = own;
        for (int part = 0; own.bytes(PREFIX + part) != null; part++) {
            StringTokenizer words = new StringTokenizer(own.text(PREFIX + part).orElse(""), ",:");
            while (words.hasMoreTokens()) {
                checksums.put(words.nextToken(), words.hasMoreTokens() ? words.nextToken() : "");
            }
        }
    }

    /** On the head: returns the variables for the scheduler's launcher, with their checksums added. */
    public static Environment withChecksums(Environment variables) {
        Environment all = variables.copy().removeIf(name -> name.startsWith(PREFIX));
        StringBuilder text = new StringBuilder();
        int part = 0;
        for (String name : variables.names()) {
            if (text.length() > MAX_LENGTH) {
                all.set(PREFIX + part++, text.toString());
                text.setLength(0);
            }
            if (isCompared(name)) {
                text.append(name)
                        .append(':')
                        .append(checksum(variables.bytes(name)))
                        .append(',');
            }
        }
        return all.set(PREFIX + part, text.toString());
    }

    /** On a daemon: reads the checksums among its own variables, if its launcher has added any. */
    public static Optional<SentVariables> among(Environment own) {
        return own.bytes(PREFIX + 0) == null ? Optional.empty() : Optional.of(new SentVariables(own));
    }

    /** Returns the names of the variables that were set, changed or unset on the way. */
    public List<String> changed() {
        List<String> names = new ArrayList<>();
        for (String name : own.names()) {
            if (isCompared(name) && !wasSent(name, own.bytes(name))) {
                names.add(name);
            }
        }
        for (String name : checksums.keySet()) {
            if (own.bytes(name) == null) {
                names.add(name);
            }
        }
        return names;
    }

    /** Whether the head sent that value, or for null sent none. */
    public boolean wasSent(String name, @Nullable Bytes value) {
        return checksum(value).equals(checksums.getOrDefault(name, ""));
    }

    /** A shell may drop a name that is no identifier, such as that of an exported function. */
    private static boolean isCompared(String name) {
        for (int i = 0; i < name.length(); i++) {
            char letter = name.charAt(i);
            if (letter > 'z'
                    || !(letter == '_' || Character.isLetter(letter) || (i > 0 && Character.isDigit(letter)))) {
                return false;
            }
        }
        return !OF_A_SHELL.contains(name)
                && !name.startsWith("BASH")
                && !name.startsWith("MUSTER_")
                && !name.startsWith("muster_");
    }

    private static String checksum(@Nullable Bytes value) {
        if (value == null) {
            return "";
        }
        CRC32 sum = new CRC32();
        sum.update(value.toArray());
        return Long.toHexString(sum.getValue());
    }
}
