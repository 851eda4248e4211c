package dev.muster.client;

import dev.muster.client.plugins.RankCatalog;
import dev.muster.core.Environment;
import dev.muster.ess.Ess;
import dev.muster.ess.Membership;
import dev.muster.grpcomm.Grpcomm;
import dev.muster.mca.Catalog;
import dev.muster.mca.ComponentInfo;
import dev.muster.mca.Framework;
import dev.muster.mca.Resolver;
import dev.muster.mca.Selection;
import dev.muster.mca.Selector;
import dev.muster.mca.Setting;
import dev.muster.mca.SettingSources;
import dev.muster.mca.Settings;
import dev.muster.oob.Oob;
import dev.muster.rmcast.Rmcast;
import dev.muster.rmcast.shared.Chaining;
import dev.muster.routed.Routed;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.security.CodeSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The frameworks that a rank uses, and their parameters from the same sources as a daemon's. */
final class RankSettings {
    static final Framework<Ess> ESS = new Framework<>(Ess.FRAMEWORK, Ess.class, List.of(Ess.JOIN_TIMEOUT));
    static final Framework<Oob> OOB = new Framework<>(Oob.FRAMEWORK, Oob.class, List.of());
    static final Framework<Routed> ROUTED = new Framework<>(Routed.FRAMEWORK, Routed.class, List.of());
    static final Framework<Grpcomm> GRPCOMM = new Framework<>(Grpcomm.FRAMEWORK, Grpcomm.class, List.of());
    static final Framework<Rmcast> RMCAST = new Framework<>(Rmcast.FRAMEWORK, Rmcast.class, Chaining.PARAMETERS);
    private static final List<Framework<?>> ALL = List.of(ESS, OOB, ROUTED, GRPCOMM, RMCAST);

    private static final String LAUNCHER = "the launcher";

    private final Resolver resolver;
    private final List<Setting> given;
    private final List<Setting> locked;

    RankSettings(Catalog catalog, Environment environment) {
        resolver = new Resolver(catalog, ALL);
        Path home = installation();
        given = forRanks(SettingSources.gather(home, environment, List.of(), List.of()));
        locked = forRanks(SettingSources.locked(home));
    }

    static Catalog catalog(Environment environment) {
        return new RankCatalog().withPlugins(environment, installation(), ALL);
    }

    /** Enough to pick and open an ess. The rest may yet be overruled. */
    Settings beforeJoining() {
        return resolver.resolve(ofEss(given), ofEss(locked)).own();
    }

    Settings of(Membership membership) {
        List<Setting> imposed = forRanks(named(membership.settings(), LAUNCHER));
        List<Setting> all = named(membership.defaults(), "the ess component");
        all.addAll(given);
        all.addAll(imposed);
        // The launcher has held its values to the locks, and may have narrowed them.
        List<Setting> binding = new ArrayList<>(locked);
        binding.removeIf(lock -> membership.settings().containsKey(Resolver.canonical(lock.name())));
        return resolver.resolve(all, binding).own();
    }

    SharedSettings shared(Selector selector) {
        return SharedSettings.of(selector, resolver);
    }

    /** Returns the grpcomm components among which each operation chooses, or refuses if all decline. */
    static List<ComponentInfo> grpcomms(Selector selector) {
        Selector.Chosen<Grpcomm> _ = selector.first(GRPCOMM);
        List<ComponentInfo> serving = new ArrayList<>(selector.allowed(GRPCOMM));
        serving.removeIf(candidate -> selector.declines(GRPCOMM, candidate));
        return serving;
    }

    private static List<Setting> named(Map<String, String> values, String source) {
        List<Setting> settings = new ArrayList<>();
        values.forEach((name, text) -> settings.add(new Setting(name, text, source, false)));
        return settings;
    }

    private static List<Setting> ofEss(List<Setting> settings) {
        List<Setting> kept = new ArrayList<>(settings);
        kept.removeIf(setting -> !belongsTo(ESS, Resolver.canonical(setting.name())));
        return kept;
    }

    /** Leaves out what concerns only daemons, as oob-stdio does: ranks have no launch streams between them. */
    private static List<Setting> forRanks(List<Setting> settings) {
        List<Setting> kept = new ArrayList<>();
        for (Setting setting : settings) {
            String name = Resolver.canonical(setting.name());
            if (name.equals(Oob.FRAMEWORK)) {
                Selection selection = Selection.parse(name, setting.text());
                List<String> names = new ArrayList<>(selection.names());
                names.remove("stdio");
                if (selection.excludes()) {
                    names.remove("tcp");
                }
                String text = (selection.excludes() ? "^" : "") + String.join(",", names);
                kept.add(new Setting(name, text, setting.source(), setting.fromFile()));
            } else if (ALL.stream().anyMatch(framework -> belongsTo(framework, name))) {
                kept.add(setting);
            }
        }
        return kept;
    }

    private static boolean belongsTo(Framework<?> framework, String name) {
        return name.equals(framework.name()) || name.startsWith(framework.name() + "_");
    }

    /** A jar outside an installation has no site files, and neither has the path that this then returns. */
    private static Path installation() {
        CodeSource source = RankSettings.class.getProtectionDomain().getCodeSource();
        Path none = Path.of("/dev/null");
        if (source == null
                || source.getLocation() == null
                || !source.getLocation().getProtocol().equals("file")) {
            return none;
        }
        try {
            Path jar = Path.of(source.getLocation().toURI());
            return jar.endsWith("share/muster/muster-client.jar")
                    ? jar.resolve("../../..").normalize()
                    : none;
        } catch (URISyntaxException e) {
            return none;
        }
    }
}
