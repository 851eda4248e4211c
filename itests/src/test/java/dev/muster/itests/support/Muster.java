package dev.muster.itests.support;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The unpacked distribution, and where and how a user would type a command to it. */
public record Muster(Path home, List<String> prefix, Map<String, String> variables, Path folder) {
    public static final Path ROOT = Path.of("").toAbsolutePath().getParent();
    public static final Path HOME = ROOT.resolve("distribution/target/muster");

    /** Whether this is the second pass over the tests of plug-ins. */
    private static final boolean ON_STOCK_FELIX = Boolean.getBoolean("stockFelix");

    /** On this machine. */
    public static Muster local() {
        Map<String, String> variables = ON_STOCK_FELIX ? Map.of("MUSTER_STOCK_FELIX", "1") : Map.of();
        return new Muster(HOME, List.of(), variables, ROOT.resolve("itests/target"));
    }

    public Muster at(Path installation) {
        return new Muster(installation, prefix, variables, folder);
    }

    public Muster in(Path directory) {
        return new Muster(home, prefix, variables, directory);
    }

    public Muster env(String name, Object value) {
        Map<String, String> more = new HashMap<>(variables);
        more.put(name, value.toString());
        return new Muster(home, prefix, more, folder);
    }

    /** Runs each command as the arguments of this one. */
    public Muster under(String... command) {
        return new Muster(
                home, Stream.concat(prefix.stream(), Stream.of(command)).toList(), variables, folder);
    }

    public Run start(String... arguments) {
        return startCommand(Stream.concat(Stream.of(home + "/bin/muster"), Stream.of(arguments))
                .toList());
    }

    public Run.Result run(String... arguments) {
        try (Run run = start(arguments)) {
            return run.finish();
        }
    }

    /** Starts a bash script that has {@code muster} on its {@code PATH}. */
    public Run startShell(String script) {
        return startCommand(List.of("bash", "-c", script));
    }

    public Run.Result shell(String script) {
        try (Run run = startShell(script)) {
            return run.finish();
        }
    }

    /** Returns a copy of the installation, with its start-up cache still good. */
    public Muster copiedTo(Path installation) {
        Run.toEnd("cp", "-a", home.toString(), installation.toString()).success();
        return at(installation);
    }

    /** Nothing of the test's own environment goes along: not JAVA_HOME, nor the signals that nohup or "&" left ignored. */
    private Run startCommand(List<String> command) {
        ProcessBuilder builder = new ProcessBuilder(Stream.of(List.of("env", "--default-signal"), prefix, command)
                .flatMap(List::stream)
                .toList());
        builder.directory(folder.toFile()).environment().clear();
        builder.environment().put("PATH", home + "/bin:/usr/sbin:/usr/bin:/sbin:/bin");
        builder.environment().put("HOME", folder.toString());
        if (!System.getProperty("java.home").startsWith("/usr/lib/jvm/")) {
            builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
        }
        builder.environment().putAll(variables);
        return new Run(builder);
    }
}
