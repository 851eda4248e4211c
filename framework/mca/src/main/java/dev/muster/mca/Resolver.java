package dev.muster.mca;

import dev.muster.core.Parameter;
import dev.muster.core.Refusal;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Sorts settings into Muster's own, which it checks, and those for the ranks' MPI library. */
public final class Resolver {
    /**
     * The outcome.
     *
     * @param forRanks each to become {@code OMPI_MCA_NAME}
     */
    public record Resolved(Settings own, List<Setting> forRanks) {}

    private static final Set<String> MPI_FRAMEWORKS = Set.of(
            "accelerator",
            "allocator",
            "bml",
            "btl",
            "coll",
            "common",
            "fbtl",
            "fcoll",
            "fs",
            "hwloc",
            "if",
            "io",
            "mca",
            "memory",
            "mpi",
            "mpool",
            "mtl",
            "ompi",
            "op",
            "opal",
            "osc",
            "oshmem",
            "part",
            "patcher",
            "pmix",
            "pml",
            "rcache",
            "scoll",
            "sharedfp",
            "shmem",
            "smsc",
            "spml",
            "sshmem",
            "threads",
            "topo",
            "vprotocol");

    /** Open MPI has a framework "hook" too, with these components. */
    private static final List<String> MPI_HOOKS = List.of("comm-method", "demo");

    private static final String HOOK_VERBOSITY = "hook_base_verbose";

    private static final Map<String, String> OPEN_MPI_NAMES = Map.of(
            "plm_rsh_agent", "plm_ssh_agent",
            "orte_rsh_agent", "plm_ssh_agent",
            "plm_rsh_args", "plm_ssh_args",
            "plm_rsh_no_tree_spawn", "plm_ssh_no_tree_spawn",
            "plm_rsh_num_concurrent", "plm_ssh_concurrency",
            "routed_radix", "routed_tree_radix",
            "orte_default_hostfile", "ras_hosts_default_hostfile");

    private final Catalog catalog;
    private final List<Framework<?>> frameworks;
    private final @Nullable Predicate<String> ofOtherLauncher;

    public Resolver(Catalog catalog, List<Framework<?>> frameworks) {
        this(catalog, frameworks, null);
    }

    /** A name that passes {@code ofOtherLauncher} is no misspelling, however close it is to one of Muster's. */
    public Resolver(Catalog catalog, List<Framework<?>> frameworks, @Nullable Predicate<String> ofOtherLauncher) {
        this.ofOtherLauncher = ofOtherLauncher;
        this.catalog = catalog;
        this.frameworks = frameworks;
    }

    /** Takes the settings weakest first, and refuses the first of those in force that is wrong. */
    public Resolved resolve(List<Setting> settings) {
        return resolve(settings, List.of());
    }

    /** Also refuses any setting that would give a locked parameter another value. */
    public Resolved resolve(List<Setting> settings, List<Setting> locked) {
        Map<String, Setting> locks = new LinkedHashMap<>();
        for (Setting lock : locked) {
            locks.put(canonical(lock.name()), lock.locked());
        }
        Map<String, Setting> strongest = new LinkedHashMap<>();
        for (Setting setting : settings) {
            if (!SettingSources.isName(setting.name())) {
                throw new Refusal(
                        "'" + setting.name() + "' (from " + setting.source() + ") is no parameter's name",
                        "Give a name and then a value: --mca NAME VALUE.");
            }
            String name = canonical(setting.name());
            Setting lock = locks.get(name);
            if (lock != null && !meanTheSame(name, lock, setting)) {
                throw lock.overriddenBy("'" + setting.text() + "' (from " + setting.source() + ")");
            }
            strongest.put(name, setting);
        }
        strongest.putAll(locks);
        Resolved resolved = new Resolved(new Settings(), new ArrayList<>());
        strongest.forEach((name, setting) -> {
            if (isForMpi(name, setting.text())) {
                resolved.forRanks.add(new Setting(name, setting.text(), setting.source(), setting.fromFile()));
                if (name.equals(HOOK_VERBOSITY) && isLevel(setting.text())) {
                    resolved.own.set(name, setting.text(), setting.source());
                }
            } else if (isOwnAndValid(name, setting)) {
                resolved.own.set(name, setting.text(), setting.source());
            } else {
                if (!belongsToBrokenComponent(name)) {
                    if (setting.isLocked() || ofOtherLauncher == null || !ofOtherLauncher.test(setting.name())) {
                        refuseIfNearlyOwn(name, setting);
                    }
                    resolved.forRanks.add(setting);
                }
                // It stays, so that a job is refused for want of its hook.
                if (setting.isLocked() && name.startsWith("hook_")) {
                    resolved.own.set(name, setting.text(), setting.source());
                }
            }
        });
        return resolved;
    }

    /** Whether the setting with this {@link #canonical} name is one that the MPI library has. */
    public static boolean isForMpi(String name, String text) {
        String[] parts = name.split("_", 2);
        if (!parts[0].equals("hook")) {
            return MPI_FRAMEWORKS.contains(parts[0]);
        }
        if (parts.length == 1) {
            List<String> named = Selection.parse(name, text).names();
            return !named.isEmpty() && MPI_HOOKS.containsAll(named);
        }
        return name.equals(HOOK_VERBOSITY)
                || MPI_HOOKS.stream().anyMatch(hook -> parts[1].startsWith(hook.replace('-', '_') + "_"));
    }

    /** Open MPI also takes words for a verbosity. */
    private static boolean isLevel(String text) {
        return text.matches("1000|[0-9]{1,3}");
    }

    /** Returns the one spelling of a parameter's name. */
    public static String canonical(String typed) {
        String name = typed.toLowerCase(Locale.ROOT).replace('-', '_');
        return OPEN_MPI_NAMES.getOrDefault(name, name);
    }

    /** Whether a parameter of that name is Muster's own. */
    public boolean isOwn(String name) {
        return ownParameter(canonical(name)).isPresent();
    }

    /** Whether the parameter is Muster's own and can have that value. */
    public boolean takes(String name, String text) {
        try {
            return isOwnAndValid(canonical(name), new Setting(name, text, Setting.COMMAND_LINE, false));
        } catch (Refusal e) {
            return false;
        }
    }

    /** Whether the name is Muster's own, a near miss, or that of a plug-in which is broken. No such name reaches the ranks. */
    public boolean answers(String name) {
        String canonical = canonical(name);
        if (isForMpi(canonical, "")) {
            return false;
        }
        if (isOwn(canonical) || belongsToBrokenComponent(canonical)) {
            return true;
        }
        try {
            refuseIfNearlyOwn(canonical, new Setting(name, "", Setting.COMMAND_LINE, false));
            return false;
        } catch (Refusal e) {
            return true;
        }
    }

    /** Returns the default of one of Muster's own parameters. */
    public String defaultText(String name) {
        return ownParameter(name)
                .orElseThrow(() -> new IllegalArgumentException(name))
                .defaultText();
    }

    /** Whether two settings of the parameter with this {@link #canonical} name come to the same. */
    public boolean meanTheSame(String name, Setting lock, Setting other) {
        if (isFramework(name)) {
            return Selection.parse(name, lock.text()).equals(Selection.parse(name, other.text()));
        }
        if (lock.text().equals(other.text())) {
            return true;
        }
        Parameter<?> parameter = ownParameter(name).orElse(null);
        return parameter != null
                && Objects.equals(
                        parameter.parse(lock.text(), lock.source()), parameter.parse(other.text(), other.source()));
    }

    private boolean isOwnAndValid(String name, Setting setting) {
        if (isFramework(name)) {
            Selection.parse(name, setting.text()).among(name, catalog, setting.source());
        }
        Optional<Parameter<?>> own = ownParameter(name);
        own.ifPresent(parameter -> parameter.parse(setting.text(), setting.source()));
        return own.isPresent();
    }

    private boolean isFramework(String name) {
        for (Framework<?> framework : frameworks) {
            if (framework.name().equals(name)) {
                return true;
            }
        }
        return false;
    }

    /** Loads only the components that could have a parameter of that name. */
    private Optional<Parameter<?>> ownParameter(String name) {
        for (Parameter<?> parameter :
                parameters(component -> name.startsWith(component.parameterPrefix()) && loads(component))) {
            if (parameter.name().equals(name)) {
                return Optional.of(parameter);
            }
        }
        return Optional.empty();
    }

    private boolean belongsToBrokenComponent(String name) {
        for (ComponentInfo component : catalog.components()) {
            if (name.startsWith(component.parameterPrefix()) && !loads(component)) {
                return true;
            }
        }
        return false;
    }

    private void refuseIfNearlyOwn(String name, Setting setting) {
        List<String> known = new ArrayList<>();
        for (Parameter<?> parameter : parameters(this::loads)) {
            known.add(parameter.name());
        }
        known.addAll(new TreeSet<>(OPEN_MPI_NAMES.keySet()));
        String problem = "there is no parameter '" + setting.name() + "' (from " + setting.source() + ")";
        String suggestion = Spelling.suggestion(
                name.replaceFirst("^hook_(?=(head_|user_)?(prolog|epilog|wrapper))", "hook_script_"), known);
        if (!suggestion.isEmpty()) {
            throw new Refusal(problem, suggestion + "'muster info' lists them all.");
        }
        for (ComponentInfo component : catalog.components()) {
            if (name.startsWith(component.parameterPrefix())) {
                known.removeIf(other -> !other.startsWith(component.parameterPrefix()));
                throw new Refusal(
                        problem,
                        component.fullName() + " has " + (known.isEmpty() ? "none" : String.join(", ", known)) + ".");
            }
        }
    }

    /** A plug-in that is broken must not stop a run that does not use it. */
    private boolean loads(ComponentInfo component) {
        try {
            catalog.load(component);
            return true;
        } catch (Refusal e) {
            return false;
        }
    }

    private List<Parameter<?>> parameters(Predicate<ComponentInfo> ofComponent) {
        List<Parameter<?>> parameters = new ArrayList<>();
        for (Framework<?> framework : frameworks) {
            parameters.addAll(framework.parameters());
        }
        for (ComponentInfo component : catalog.components()) {
            if (ofComponent.test(component)) {
                parameters.addAll(catalog.load(component).parameters());
            }
        }
        return parameters;
    }
}
