package dev.muster.server.node;

import dev.muster.core.Bytes;
import dev.muster.core.Environment;
import dev.muster.core.Node;
import dev.muster.core.Refusal;
import dev.muster.mca.Catalog;
import dev.muster.mca.ComponentInfo;
import dev.muster.mca.Resolver;
import dev.muster.mca.Selector;
import dev.muster.mca.Setting;
import dev.muster.mca.SettingSources;
import dev.muster.mca.Settings;
import dev.muster.pmi.Pmi;
import dev.muster.runtime.Frameworks;
import dev.muster.runtime.job.JobRequest;
import dev.muster.runtime.placement.Planner;
import dev.muster.runtime.protocol.ProgramSpec;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/** The components that there are, and the parameters as all their sources leave them. */
public record Configuration(Catalog catalog, Settings settings, List<Setting> forRanks, List<Setting> given) {
    /** The frameworks that are chosen when a DVM starts. */
    private static final Set<String> OF_THE_DAEMONS = Set.of("oob", "plm", "routed", "sensor", "ras");

    /** Finds the components, and puts the settings that this command was {@code given} on top of the standing ones. */
    public static Configuration load(Invocation invocation, List<Setting> given) {
        List<Setting> all = new ArrayList<>(invocation.standingSettings());
        all.addAll(given);
        Catalog catalog = invocation.catalog();
        Resolver.Resolved resolved = resolver(catalog).resolve(all, invocation.locks());
        return new Configuration(catalog, resolved.own(), resolved.forRanks(), given);
    }

    /** The same for a DVM, with the defaults that components have for daemons that serve many jobs. */
    public static Configuration loadForDvm(Invocation invocation, List<Setting> given) {
        Configuration loaded = load(invocation, given);
        for (ComponentInfo info : loaded.catalog.ranked(Pmi.FRAMEWORK)) {
            defaultsOf(loaded.catalog, info).forEach((name, text) -> {
                if (!loaded.settings.texts().containsKey(name)) {
                    loaded.settings.set(name, text, "the DVM's default");
                }
            });
        }
        return loaded;
    }

    /** A plug-in that cannot be loaded is reported when a job selects it. */
    private static Map<String, String> defaultsOf(Catalog catalog, ComponentInfo info) {
        try {
            return catalog.load(info) instanceof Pmi pmi ? pmi.defaultsForLastingDaemons() : Map.of();
        } catch (Refusal broken) {
            return Map.of();
        }
    }

    private static Resolver resolver(Catalog catalog) {
        return new Resolver(catalog, Frameworks.ALL, new DialectParameters(catalog));
    }

    /** Returns that of a job in the DVM whose configuration this is: the same, with what the job is given on top. */
    public Configuration forJob(Invocation invocation, List<Setting> own) {
        if (own.isEmpty()) {
            return new Configuration(catalog, settings.copy(), forRanks, own);
        }
        Resolver resolver = resolver(catalog);
        List<Setting> all = new ArrayList<>(forRanks);
        all.addAll(own);
        Resolver.Resolved resolved =
                resolver.resolve(all, SettingSources.locked(invocation.product().home()));
        Settings merged = settings.copy();
        resolved.own().texts().forEach((name, text) -> {
            Setting wanted = new Setting(name, text, resolved.own().source(name), false);
            if (!isOfTheDaemons(name)) {
                merged.set(name, text, wanted.source());
            } else if (!wanted.isLocked()) {
                requireAsInDvm(resolver, wanted);
            }
        });
        return new Configuration(catalog, merged, resolved.forRanks(), own);
    }

    /** Whether the parameter is settled when a DVM starts. */
    public static boolean isOfTheDaemons(String name) {
        return OF_THE_DAEMONS.contains(name.split("_", 2)[0]);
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

    /** Refuses a job whose options or variables would get round a locked parameter. */
    public void checkLocks(JobRequest request) {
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
                    refuseAnotherValue(setting, program.rules().patterns());
                    if (program.rules().leftOf(request.environment()).bytes("OMPI_MCA_" + setting.name()) == null) {
                        throw setting.overriddenBy("unset (by --unset-env)");
                    }
                }
            }
        }
    }

    private static void refuseAnotherValue(Setting lock, Environment variables) {
        String variable = "OMPI_MCA_" + lock.name();
        Bytes value = variables.bytes(variable);
        if (value != null && !value.toString().equals(lock.text())) {
            throw lock.overriddenBy("'" + value + "' (from " + variable + ")");
        }
    }

    public Selector selector(Node node) {
        Selector selector = new Selector(catalog, settings, node);
        selector.checkPlugins(Frameworks.ALL);
        return selector;
    }
}
