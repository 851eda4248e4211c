package dev.muster.cli;

import dev.muster.core.Bytes;
import dev.muster.core.Environment;
import dev.muster.core.Node;
import dev.muster.core.Refusal;
import dev.muster.mca.Catalog;
import dev.muster.mca.Resolver;
import dev.muster.mca.Selector;
import dev.muster.mca.Setting;
import dev.muster.mca.SettingSources;
import dev.muster.mca.Settings;
import dev.muster.runtime.Frameworks;
import dev.muster.runtime.JobRequest;
import dev.muster.runtime.ProgramSpec;
import dev.muster.runtime.placement.Planner;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.apache.commons.cli.CommandLine;
import org.apache.commons.cli.Option;
import org.jspecify.annotations.Nullable;

/** The components that there are, and the parameters as all their sources leave them. */
record Configuration(Catalog catalog, Settings settings, List<Setting> forRanks, List<Setting> given) {
    /** The frameworks that are chosen when a DVM starts. */
    private static final Set<String> OF_THE_DAEMONS = Set.of("oob", "plm", "routed", "sensor", "ras");

    static List<Option> options() {
        return List.of(
                Syntax.option("mca", "NAME VALUE", "Set a parameter, or choose components; see 'muster info'."),
                Syntax.option("gmca", "NAME VALUE", null),
                Syntax.option("tune", "FILE", "Read parameters from a file of 'name = value' lines."));
    }

    static Configuration load(Session session, List<CommandLine> lines) {
        return load(session, lines, List.of());
    }

    /** The {@code stored} settings of an earlier run give way to those given now. */
    static Configuration load(Session session, List<CommandLine> lines, List<Setting> stored) {
        List<Setting> all = SettingSources.standing(session.product().home(), session.environment());
        List<Setting> given = new ArrayList<>(stored);
        given.addAll(given(lines, new Caller.Self(null), session.environment()));
        all.addAll(given);
        Catalog catalog = session.startCatalog(session.pluginFolders());
        Resolver.Resolved resolved = new Resolver(catalog, Frameworks.ALL)
                .resolve(all, SettingSources.locked(session.product().home()));
        return new Configuration(catalog, resolved.own(), resolved.forRanks(), given);
    }

    private static List<Setting> given(List<CommandLine> lines, Caller caller, Environment environment) {
        List<Setting> typed = new ArrayList<>();
        for (Option use : Syntax.uses(lines, "mca", "gmca")) {
            typed.add(new Setting(use.getValue(0), use.getValue(1), Setting.COMMAND_LINE, false));
        }
        List<String> tuneFiles = new ArrayList<>();
        for (Option use : Syntax.uses(lines, "tune")) {
            tuneFiles.add(caller.fileToRead("parameter file", use.getValue()));
        }
        return SettingSources.given(environment, tuneFiles, typed);
    }

    /** Returns that of a job in the DVM whose configuration this is: the same, with what the job is given on top. */
    Configuration forJob(Session session, List<CommandLine> lines, Caller caller, Environment environment) {
        List<Setting> own = given(lines, caller, environment);
        if (own.isEmpty()) {
            return new Configuration(catalog, settings.copy(), forRanks, own);
        }
        Resolver resolver = new Resolver(catalog, Frameworks.ALL);
        List<Setting> all = new ArrayList<>(forRanks);
        all.addAll(own);
        Resolver.Resolved resolved =
                resolver.resolve(all, SettingSources.locked(session.product().home()));
        Settings merged = settings.copy();
        resolved.own().texts().forEach((name, text) -> {
            Setting wanted = new Setting(name, text, resolved.own().source(name), false);
            if (!OF_THE_DAEMONS.contains(name.split("_", 2)[0])) {
                merged.set(name, text, wanted.source());
            } else if (!wanted.isLocked()) {
                requireAsInDvm(resolver, wanted);
            }
        });
        return new Configuration(catalog, merged, resolved.forRanks(), own);
    }

    private void requireAsInDvm(Resolver resolver, Setting wanted) {
        String name = wanted.name();
        String text = Objects.requireNonNullElseGet(settings.texts().get(name), () -> resolver.defaultText(name));
        if (!resolver.meanTheSame(name, new Setting(name, text, settings.source(name), false), wanted)) {
            throw new Refusal(
                    "the DVM's daemons run with " + name + (text.isEmpty() ? " unset" : " at '" + text + "'")
                            + ", so a job cannot have '" + wanted.text() + "' (from " + wanted.source() + ")",
                    "Take that out, or give it to 'muster dvm start'.");
        }
    }

    /** Returns the job, unless one of its options or variables would get round a locked parameter. */
    JobRequest request(JobLine line, Environment callers) {
        return request(line, callers, null);
    }

    /** The same, for a job that was typed in another folder. */
    JobRequest request(JobLine line, Environment callers, @Nullable Bytes folder) {
        return requestOf(new Caller.Self(folder), line, callers);
    }

    JobRequest requestOf(Caller caller, JobLine line, Environment callers) {
        JobRequest request = JobOptions.request(line, callers, forRanks, caller);
        Optional<Setting> lock = settings.lock(Planner.OVERSUBSCRIBE.name());
        Optional<Boolean> asked = request.placement().oversubscribe();
        if (lock.isPresent() && asked.isPresent() && !asked.get().equals(settings.get(Planner.OVERSUBSCRIBE))) {
            throw lock.get()
                    .overriddenBy(
                            asked.get()
                                    ? "turned on (by OVERSUBSCRIBE on the command line)"
                                    : "turned off (by NOOVERSUBSCRIBE on the command line)");
        }
        for (Setting setting : forRanks) {
            if (setting.isLocked()) {
                refuseAnotherValue(setting, request.environment());
                for (ProgramSpec program : request.programs()) {
                    refuseAnotherValue(setting, program.variables());
                }
            }
        }
        return request;
    }

    private static void refuseAnotherValue(Setting lock, Environment variables) {
        String variable = "OMPI_MCA_" + lock.name();
        Bytes value = variables.bytes(variable);
        if (value != null && !value.toString().equals(lock.text())) {
            throw lock.overriddenBy("'" + value + "' (from " + variable + ")");
        }
    }

    Selector selector(Node node) {
        Selector selector = new Selector(catalog, settings, node);
        selector.checkPlugins(Frameworks.ALL);
        return selector;
    }
}
