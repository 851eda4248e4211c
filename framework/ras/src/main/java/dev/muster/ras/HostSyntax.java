package dev.muster.ras;

import dev.muster.core.HostList;
import dev.muster.core.Refusal;
import dev.muster.core.TextFile;
import dev.muster.core.text.ProblemAndRemedy;
import dev.muster.ras.Host.Basis;
import dev.muster.ras.Host.Origin;
import java.net.Inet6Address;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringTokenizer;

/** Reads hosts as users write them. The lists have one entry per mention, in order. */
public final class HostSyntax {
    private static final String LINE_FORM = "Write lines such as 'a', 'a:4', 'user@a' or 'n[1-8] slots=4 max_slots=8'.";
    private static final String SLOTS = "slots";
    private static final String MAX_SLOTS = "max_slots";
    private static final String USER = "user";
    private static final String GROUP = "group";
    private static final String BINDING = "binding";
    private static final String INTERFACE = "ifhn";

    private HostSyntax() {}

    /** Reads the value of {@code --host}, such as {@code a,b:4,node[01-16]:8}. */
    public static List<Host> parseOption(String text) {
        Origin origin = new Origin("--host", "--host NAME:N");
        List<Host> hosts = new ArrayList<>();
        for (String entry : HostList.parse(text).names()) {
            hosts.add(host(entry, Map.of(), Basis.MENTIONS, origin));
        }
        if (hosts.isEmpty()) {
            throw new Refusal("--host '" + text + "' names no host", "Give a list such as a,b:4,node[01-16]:8.");
        }
        return hosts;
    }

    /**
     * Reads a hostfile in Open MPI's form or Hydra's.
     *
     * @param kind what the user would call the file, such as "hostfile"
     */
    public static List<Host> readFile(String kind, String file) {
        Origin origin = new Origin("the " + kind + " " + file, "slots=N in that file");
        List<Host> hosts = new ArrayList<>();
        for (TextFile.Line line : TextFile.read(kind, file)) {
            try {
                addLine(line.uncommented(), origin, hosts);
            } catch (Refusal refusal) {
                ProblemAndRemedy why = ProblemAndRemedy.of(refusal.getMessage());
                throw line.refusal(why.problem(), why.remedy());
            }
        }
        if (hosts.isEmpty()) {
            throw new Refusal(origin.source() + " names no host", LINE_FORM);
        }
        return hosts;
    }

    private static void addLine(String text, Origin origin, List<Host> hosts) {
        // Intel's values of binding= have an equals sign of their own.
        String plain = text.toLowerCase(Locale.ROOT).contains(BINDING)
                ? text.replaceFirst("(?i)(=\\s*(?:map|domain))\\s*=\\s*", "$1:")
                : text;
        StringTokenizer words = new StringTokenizer(plain.replace("=", " = "));
        List<String> entries = HostList.parse(words.nextToken()).names();
        Map<String, String> settings = new HashMap<>();
        while (words.hasMoreTokens()) {
            String key = words.nextToken();
            if (!words.hasMoreTokens() || !words.nextToken().equals("=") || !words.hasMoreTokens()) {
                throw new Refusal("'" + text + "' is not a host followed by NAME=VALUE settings", LINE_FORM);
            }
            set(settings, setting(key), words.nextToken());
        }
        if (entries.isEmpty()) {
            throw new Refusal("'" + text + "' names no host", LINE_FORM);
        }
        if (hosts.size() + entries.size() > HostList.MAX_NAMES) {
            throw new Refusal(
                    "the file names more than the limit of " + HostList.MAX_NAMES + " hosts", "Check its ranges.");
        }
        for (String entry : entries) {
            hosts.add(host(entry, settings, Basis.CORES, origin));
        }
    }

    private static String setting(String key) {
        return switch (key.toLowerCase(Locale.ROOT).replace('-', '_')) {
            case "slots", "cpu", "count" -> SLOTS;
            case "max_slots", "slots_max" -> MAX_SLOTS;
            case "user", "username" -> USER;
            case "group" -> GROUP;
            case "binding" -> BINDING;
            case "ifhn" -> INTERFACE;
            default ->
                throw new Refusal(
                        "'" + key + "' is not a setting of a host",
                        "The settings are slots (or cpu, count), max_slots, user, group, binding and ifhn.");
        };
    }

    private static void set(Map<String, String> settings, String key, String value) {
        if (settings.put(key, value) != null) {
            throw new Refusal(key + " is given twice", "Keep one of the two.");
        }
    }

    private static Host host(String entry, Map<String, String> lineSettings, Basis withoutCount, Origin origin) {
        Map<String, String> settings = new HashMap<>(lineSettings);
        int at = entry.lastIndexOf('@');
        if (at >= 0) {
            set(settings, USER, entry.substring(0, at));
        }
        String name = entry.substring(at + 1);
        int colon = name.indexOf(':');
        if (colon >= 0 && !isIpv6Address(name)) {
            set(settings, SLOTS, name.substring(colon + 1));
            name = name.substring(0, colon);
        }
        requireHostName(name);

        String limit = settings.get(MAX_SLOTS);
        String count = settings.getOrDefault(SLOTS, limit);
        boolean perCore = limit == null && ("*".equals(count) || "auto".equals(count));
        Host host = count == null || perCore
                ? Host.mentioned(name, perCore ? Basis.CORES : withoutCount, origin)
                : Host.stated(name, count(count, name), origin);
        if (limit != null) {
            if (count(limit, name) < host.slots()) {
                throw new Refusal(
                        name + " has " + count + " slots but max_slots=" + limit, "Lower slots or raise max_slots.");
            }
            host = host.withMaxSlots(count(limit, name));
        }
        String group = settings.getOrDefault(GROUP, "");
        requireName(GROUP, group, "._-:/");
        host = host.withGroup(group.toLowerCase(Locale.ROOT));
        if (settings.containsKey(BINDING)) {
            host = host.withBinding(HostBinding.parse(settings.get(BINDING)));
        }
        String interfaceName = settings.getOrDefault(INTERFACE, "");
        requireHostName(interfaceName);
        host = host.withInterfaceName(interfaceName);
        String user = settings.get(USER);
        if (user == null) {
            return host;
        }
        requireName("user", user, "._-@\\$");
        return host.withUser(user);
    }

    private static boolean isIpv6Address(String name) {
        if (name.indexOf(':') == name.lastIndexOf(':')) {
            return false;
        }
        try {
            // The zone after a % names an interface, which only the machine that connects need have.
            Inet6Address.ofLiteral(name.split("%", 2)[0]);
            return true;
        } catch (IllegalArgumentException e) {
            return false;
        }
    }

    static void requireHostName(String name) {
        requireName("host", name, "._-:%+");
    }

    private static void requireName(String kind, String name, String punctuation) {
        for (int i = 0; i < name.length(); i++) {
            if (!Character.isLetterOrDigit(name.charAt(i)) && punctuation.indexOf(name.charAt(i)) < 0) {
                throw new Refusal(
                        "'" + name + "' is not a " + kind + " name",
                        "A " + kind + " name holds letters, digits and any of " + punctuation + " only.");
            }
        }
    }

    static int count(String text, String name) {
        int count;
        try {
            count = Integer.parseInt(text);
        } catch (NumberFormatException e) {
            count = -1;
        }
        if (count < 0 || count > Host.MAX_SLOTS) {
            throw new Refusal(
                    "'" + text + "' is not a number of slots for " + name,
                    "It must be a whole number from 0 to " + Host.MAX_SLOTS + ".");
        }
        return count;
    }
}
