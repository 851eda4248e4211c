package dev.muster.dist;

import dev.muster.core.Refusal;
import dev.muster.mca.Catalog;
import dev.muster.mca.Resolver;
import dev.muster.mca.Selection;
import dev.muster.mca.Setting;
import dev.muster.mca.SettingSources;
import dev.muster.ras.HostSyntax;
import dev.muster.runtime.Frameworks;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A site's parameters and default hostfile, as files in {@code etc}. */
final class SiteParameters {
    static final String HOSTFILE_PARAMETER = "ras_hosts_default_hostfile";
    private static final String HOSTFILE = "etc/hostfile";
    static final List<String> FILES = List.of(SettingSources.SITE_DEFAULTS, SettingSources.SITE_LOCKS, HOSTFILE);

    private SiteParameters() {}

    /** Refuses what a run would, and also a parameter whose component the distribution lacks. */
    static void check(Site site, Catalog catalog) {
        site.hostfile()
                .ifPresent(file -> HostSyntax.readFile("hostfile", file.path().toString()));
        site.locked().forEach(SiteParameters::requireAbsoluteScript);
        Resolver.Resolved resolved = new Resolver(catalog, Frameworks.ALL).resolve(defaults(site), site.locked());
        String required = Frameworks.REQUIRED_HOOKS.name();
        Selection.parse(Frameworks.HOOK.name(), resolved.own().get(Frameworks.REQUIRED_HOOKS))
                .among(Frameworks.HOOK.name(), catalog, resolved.own().source(required));
        for (Setting stranger : resolved.forRanks()) {
            String name = Resolver.canonical(stranger.name());
            if (!Resolver.isForMpi(name, stranger.text())
                    && Frameworks.ALL.stream().anyMatch(framework -> name.startsWith(framework.name() + "_"))) {
                throw new Refusal(
                        "no component of this distribution has a parameter '" + stranger.name() + "' (from "
                                + stranger.source() + ")",
                        "Add the feature or the bundle that has it, or take out the line.");
            }
        }
    }

    /** Any other path would depend on the user's folder and variables. */
    private static void requireAbsoluteScript(Setting lock) {
        String path = lock.text().replace(SettingSources.HOME, "/");
        if (Resolver.canonical(lock.name()).startsWith("hook_script_") && !path.isEmpty() && !path.startsWith("/")) {
            throw new Refusal(
                    lock.name() + " cannot be locked at '" + lock.text() + "' (from " + lock.source() + ")",
                    "Give an absolute path, or one that starts with " + SettingSources.HOME + ".");
        }
    }

    static void write(Site site, Path home) throws IOException {
        Files.createDirectories(home.resolve("etc"));
        write(home.resolve(SettingSources.SITE_DEFAULTS), "This installation's defaults", defaults(site));
        if (!site.locked().isEmpty()) {
            write(home.resolve(SettingSources.SITE_LOCKS), "What users may not override", site.locked());
        }
        if (site.hostfile().isPresent()) {
            Files.copy(site.hostfile().get().path(), home.resolve(HOSTFILE));
        }
    }

    private static List<Setting> defaults(Site site) {
        List<Setting> defaults = new ArrayList<>(site.defaults());
        site.hostfile()
                .ifPresent(file -> defaults.add(new Setting(
                        HOSTFILE_PARAMETER,
                        SettingSources.HOME + "/" + HOSTFILE,
                        file.line().place(),
                        true)));
        return defaults;
    }

    private static void write(Path file, String title, List<Setting> settings) throws IOException {
        List<String> lines = new ArrayList<>();
        lines.add("# " + title + ", one \"name = value\" a line. 'muster info' lists the names.");
        settings.forEach(setting -> lines.add(SettingSources.line(setting)));
        Files.write(file, lines);
    }
}
