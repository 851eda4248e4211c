package dev.muster.runtime.snapshots;

import dev.muster.core.Node;
import dev.muster.core.Refusal;
import dev.muster.mca.ComponentInfo;
import dev.muster.mca.Selector;
import dev.muster.mca.Settings;
import dev.muster.runtime.Frameworks;
import dev.muster.sstore.Sstore;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** Picks the sstore component that fits a job's location: one that claims a URL's scheme, or none for a folder. */
public final class SstoreChoice {
    private SstoreChoice() {}

    /** Returns the first that the user allows, that does not decline and that fits. Or refuses. */
    public static Selector.Chosen<Sstore> choose(Node node, Selector selector, Optional<URI> url) {
        Optional<String> scheme = url.map(URI::getScheme);
        for (ComponentInfo candidate : selector.allowed(Frameworks.SSTORE)) {
            if (!selector.declines(Frameworks.SSTORE, candidate)) {
                Sstore component = selector.load(Frameworks.SSTORE, candidate);
                if (fits(component, scheme)) {
                    return new Selector.Chosen<>(candidate.name(), component);
                }
            }
        }
        throw refusal(node, selector, url);
    }

    private static boolean fits(Sstore component, Optional<String> scheme) {
        return scheme.isEmpty()
                ? component.schemes().isEmpty()
                : component.schemes().contains(scheme.get());
    }

    private static Selector allowing(Node node, Selector selector, String names) {
        Settings settings = selector.settings().copy();
        settings.set(Sstore.FRAMEWORK, names, "the head");
        return selector.with(settings, node);
    }

    private static Refusal refusal(Node node, Selector selector, Optional<URI> url) {
        Optional<String> scheme = url.map(URI::getScheme);
        String place = url.map(location -> "at " + location).orElse("in a folder");
        Selector all = allowing(node, selector, "");
        List<String> fitting = new ArrayList<>();
        Set<String> claimed = new TreeSet<>();
        for (ComponentInfo candidate : all.allowed(Frameworks.SSTORE)) {
            Sstore component = all.load(Frameworks.SSTORE, candidate);
            claimed.addAll(component.schemes());
            if (fits(component, scheme)) {
                fitting.add(candidate.name());
            }
        }
        List<String> allowed = new ArrayList<>(selector.allowedNames(Frameworks.SSTORE));
        allowed.retainAll(fitting);
        if (!allowed.isEmpty()) {
            // They all decline, so this refuses with their reasons.
            allowing(node, selector, String.join(",", allowed)).first(Frameworks.SSTORE);
        }
        if (!fitting.isEmpty()) {
            Settings settings = selector.settings();
            return new Refusal(
                    "sstore is '" + settings.text(Frameworks.SSTORE.selection()) + "' (from "
                            + settings.source(Sstore.FRAMEWORK) + "), which cannot keep snapshots " + place,
                    "Take that out, or choose " + String.join(" or ", fitting) + " with --mca sstore.");
        }
        if (scheme.isEmpty()) {
            return new Refusal(
                    "no sstore component can keep snapshots " + place,
                    "Use an installation that has the feature 'recovery'. 'muster info sstore' lists the components.");
        }
        return new Refusal(
                "no sstore component claims the scheme '" + scheme.get() + "' of " + url.get()
                        + (claimed.isEmpty() ? "" : "; those installed claim " + String.join(", ", claimed)),
                "Install a plug-in that does, or name a folder. The example sstore-s3 is one for s3. A folder of this"
                        + " name is ./" + url.get() + ".");
    }
}
