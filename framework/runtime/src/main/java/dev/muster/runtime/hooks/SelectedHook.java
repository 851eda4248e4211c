package dev.muster.runtime.hooks;

import dev.muster.core.Refusal;
import dev.muster.hook.Hook;
import dev.muster.mca.ComponentInfo;
import dev.muster.mca.Plugin;
import dev.muster.mca.Selection;
import dev.muster.mca.Selector;
import dev.muster.mca.Setting;
import dev.muster.mca.SettingSources;
import dev.muster.mca.Settings;
import dev.muster.runtime.Frameworks;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * A hook that a job is to run.
 *
 * @param mayDecline false for one that the user has listed or the site requires
 * @param forEnv whether {@code --env-for} has named it
 */
public record SelectedHook(String name, boolean mayDecline, boolean forEnv) {
    private static final String FRAMEWORK = "hook";

    /** Returns the job's hooks by priority, and loads none. It refuses a job that would lack a required one. */
    public static List<SelectedHook> allOf(Selector selector) {
        Settings settings = selector.settings();
        List<ComponentInfo> installed = Selection.parse(FRAMEWORK, "").among(FRAMEWORK, selector.catalog(), "");
        Map<String, Setting> required = required(selector, installed);
        Selection given = Selection.parse(FRAMEWORK, settings.get(Frameworks.HOOK.selection()));
        List<String> forEnv = namedByEnvFor(settings, installed, given, required);
        List<SelectedHook> selected = new ArrayList<>();
        for (ComponentInfo hook : installed) {
            boolean listed = given.names().contains(hook.name());
            Setting requirement = required.get(hook.name());
            if (requirement != null && listed && given.excludes()) {
                String attempt = "left out (hook ^" + hook.name() + ", from " + settings.source(FRAMEWORK) + ")";
                throw requirement.isLocked()
                        ? requirement.overriddenBy(attempt)
                        : new Refusal(
                                hook.fullName() + " is required (from " + requirement.source() + "), so it cannot be "
                                        + attempt,
                                "Take out one of the two.");
            }
            if (requirement != null || (listed && !given.excludes())) {
                selected.add(new SelectedHook(hook.name(), false, forEnv.contains(hook.name())));
            } else if (!listed && given.excludes()) {
                if (selector.isAskedFor(hook)) {
                    selected.add(new SelectedHook(hook.name(), true, false));
                }
            } else {
                refuseIfNeverRun(hook, settings, listed);
            }
        }
        if (settings.lock(FRAMEWORK).isPresent() || required.values().stream().anyMatch(Setting::isLocked)) {
            refuseShortDeadline(settings);
        }
        return selected;
    }

    /** Refuses a hook that {@code --env-for} names, unless it gives ranks the variables of a library. */
    public void checkEnvFor(Hook loaded) {
        if (forEnv && !loaded.servesEnvFor()) {
            throw new Refusal("--env-for names " + name + ", which is no library's hook", "Give it torch or jax.");
        }
    }

    /** Returns the hooks that {@code --env-for} names, and adds them to the required ones. */
    private static List<String> namedByEnvFor(
            Settings settings, List<ComponentInfo> installed, Selection given, Map<String, Setting> required) {
        String list = Frameworks.ENV_FOR.name();
        List<String> names =
                Selection.parse(FRAMEWORK, settings.get(Frameworks.ENV_FOR)).names();
        for (String name : names) {
            if (installed.stream().noneMatch(hook -> hook.name().equals(name))) {
                throw new Refusal(
                        "no hook gives the variables of '" + name + "' (from " + settings.source(list) + ")",
                        "Give --env-for torch or jax. 'muster info hook' lists the hooks that are installed.");
            }
            Setting lock = settings.lock(FRAMEWORK).orElse(null);
            if (lock != null && given.names().contains(name) == given.excludes()) {
                throw lock.overriddenBy("made to run " + name + " (from " + settings.source(list) + ")");
            }
            required.putIfAbsent(name, new Setting(list, name, settings.source(list), false));
        }
        return names;
    }

    /** Returns, by each required hook's name, the setting that makes it so. */
    private static Map<String, Setting> required(Selector selector, List<ComponentInfo> installed) {
        Settings settings = selector.settings();
        Map<String, Setting> required = new HashMap<>();
        String list = Frameworks.REQUIRED_HOOKS.name();
        Setting listing = new Setting(list, settings.text(Frameworks.REQUIRED_HOOKS), settings.source(list), false);
        Selection listed = Selection.parse(FRAMEWORK, settings.get(Frameworks.REQUIRED_HOOKS));
        if (!listed.excludes()) {
            listed.among(FRAMEWORK, selector.catalog(), listing.source())
                    .forEach(hook -> required.put(hook.name(), listing));
        }
        for (String name : settings.texts().keySet()) {
            Setting lock = settings.lock(name).orElse(null);
            // Locking a parameter at nothing only forbids its use.
            if (lock != null && !lock.text().isEmpty() && name.startsWith("hook_") && !name.startsWith("hook_base_")) {
                ComponentInfo owner = installed.stream()
                        .filter(hook -> name.startsWith(hook.parameterPrefix()))
                        .max((one, other) -> one.name().length() - other.name().length())
                        .orElseThrow(() -> lacking(lock, selector));
                required.put(owner.name(), lock);
            }
        }
        return required;
    }

    private static Refusal lacking(Setting lock, Selector selector) {
        StringBuilder leftOut = new StringBuilder();
        for (Plugin plugin : selector.catalog().plugins()) {
            if (!plugin.problem().isEmpty()) {
                leftOut.append("\n  ").append(plugin.jar()).append(": ").append(plugin.problem());
            }
        }
        return new Refusal(
                "the hook that has " + lock.name() + " (" + lock.source() + ") is missing or cannot be loaded"
                        + leftOut,
                "No job can run without it. Tell whoever keeps this installation.");
    }

    /** A script that could never run must not be taken in silence. */
    private static void refuseIfNeverRun(ComponentInfo hook, Settings settings, boolean leftOutByName) {
        Setting lock = settings.lock(FRAMEWORK).orElse(null);
        settings.texts().forEach((name, text) -> {
            if (!name.startsWith(hook.parameterPrefix()) || text.isEmpty()) {
                return;
            }
            String setting = name + " (from " + settings.source(name) + ")";
            if (lock != null) {
                throw lock.overriddenBy("made to run " + setting);
            }
            // Setting a built-in hook's parameter is how one asks for it.
            if (!hook.isPlugin() && !leftOutByName && !settings.source(name).contains(SettingSources.SITE_DEFAULTS)) {
                throw new Refusal(
                        setting + " would never run, since hook (from " + settings.source(FRAMEWORK)
                                + ") does not list " + hook.name(),
                        "Add " + hook.name() + " to that list, or take the parameter out.");
            }
        });
    }

    /** A short deadline would switch off a locked epilog. */
    private static void refuseShortDeadline(Settings settings) {
        String name = Frameworks.EPILOG_TIMEOUT.name();
        Duration usual = new Settings().get(Frameworks.EPILOG_TIMEOUT);
        Duration wanted = settings.get(Frameworks.EPILOG_TIMEOUT);
        boolean bySite =
                settings.lock(name).isPresent() || settings.source(name).contains(SettingSources.SITE_DEFAULTS);
        if (!bySite && wanted.isPositive() && wanted.compareTo(usual) < 0) {
            throw new Refusal(
                    "this site has locked a hook, so " + name + " cannot be below " + usual.toSeconds() + " (from "
                            + settings.source(name) + ")",
                    "Take that out.");
        }
    }
}
