package dev.muster.mca;

import dev.muster.core.Bytes;
import dev.muster.core.Environment;
import dev.muster.core.Refusal;
import dev.muster.core.WireReader;
import dev.muster.core.WireWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Optional;

/**
 * The plug-ins that Java ranks may load, and the library bundles beside them. They travel in a variable, since a rank
 * needs its ess before it can ask its daemon anything.
 */
public record RankPlugins(List<Plugin> plugins, PluginTrust trust) {
    /** An application may bring an older library than the daemon's, so fields are only ever added at the end. */
    public static final String VARIABLE = "MUSTER_JAVA_PLUGINS";

    /** Takes the jars that serve these frameworks, and the libraries. If none serves, there is nothing to take. */
    public static Optional<RankPlugins> among(List<Plugin> all, List<Framework<?>> frameworks, PluginTrust trust) {
        List<Plugin> kept = new ArrayList<>();
        boolean serves = false;
        for (Plugin plugin : all) {
            if (plugin.problem().isEmpty() && (plugin.components().isEmpty() || servesAny(plugin, frameworks))) {
                kept.add(plugin);
                serves |= !plugin.components().isEmpty();
            }
        }
        return serves ? Optional.of(new RankPlugins(kept, trust)) : Optional.empty();
    }

    private static boolean servesAny(Plugin plugin, List<Framework<?>> frameworks) {
        for (ComponentInfo component : plugin.components()) {
            for (Framework<?> framework : frameworks) {
                if (framework.name().equals(component.framework())) {
                    return true;
                }
            }
        }
        return false;
    }

    /** Returns those that a daemon has handed to this rank. */
    public static Optional<RankPlugins> read(Environment environment) {
        Bytes text = environment.bytes(VARIABLE);
        if (text == null || text.isEmpty()) {
            return Optional.empty();
        }
        try {
            WireReader in = new WireReader(Bytes.wrap(Base64.getDecoder().decode(text.toArray())));
            PluginTrust trust = new PluginTrust(Path.of(in.text()));
            return Optional.of(
                    new RankPlugins(in.list(r -> new Plugin(r.text(), r.text(), r.number(), r.text(), "")), trust));
        } catch (IllegalArgumentException | IndexOutOfBoundsException | ArithmeticException e) {
            throw new Refusal(
                    "cannot make sense of " + VARIABLE + ": " + e.getMessage(),
                    "Leave the variables of 'muster run' as they are.");
        }
    }

    public void writeTo(Environment environment) {
        WireWriter out = new WireWriter()
                .text(trust.home().toString())
                .list(
                        plugins,
                        (w, plugin) -> w.text(plugin.jar())
                                .text(plugin.identity())
                                .number(plugin.checksum())
                                .text(plugin.capabilities()));
        environment.set(
                VARIABLE, Base64.getEncoder().encodeToString(out.toBytes().toArray()));
    }

    /** Refuses unless this host has that very jar, where no other user can change it. */
    public void verify(Plugin plugin) {
        plugin.requireSameHere(trust);
    }
}
