package dev.muster.dist;

import dev.muster.core.Refusal;
import dev.muster.mca.ComponentInfo;
import dev.muster.mca.Framework;
import dev.muster.runtime.Frameworks;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** Checks that a distribution's components have distinct names, and are enough to run a job. */
final class ComponentCheck {
    private static final List<Framework<?>> ALWAYS_NEEDED = List.of(
            Frameworks.RAS,
            Frameworks.RMAPS,
            Frameworks.ODLS,
            Frameworks.ROUTED,
            Frameworks.GRPCOMM,
            Frameworks.IOF,
            Frameworks.ERRMGR);

    private ComponentCheck() {}

    /** Takes each jar, with what to call it. */
    static void run(Map<Path, String> bundles) throws IOException {
        Map<String, String> owners = new HashMap<>();
        Set<String> served = new HashSet<>();
        for (Map.Entry<Path, String> bundle : bundles.entrySet()) {
            for (ComponentInfo component : declaredIn(bundle.getKey(), bundle.getValue())) {
                String other = owners.put(component.fullName(), bundle.getValue());
                if (other != null) {
                    throw new Refusal(
                            other + " and " + bundle.getValue() + " both have the " + component.framework()
                                    + " component '" + component.name() + "'",
                            "Rename one, or leave one out; 'without' takes a built-in bundle.");
                }
                // The simulator's never serve a real run.
                if (!component.name().equals("sim")) {
                    served.add(component.framework());
                }
            }
        }
        for (Framework<?> framework : ALWAYS_NEEDED) {
            require(framework, served, "every job needs one");
        }
        if (served.contains(Frameworks.PLM.name())) {
            require(Frameworks.OOB, served, "the daemons that plm starts need one");
        }
    }

    private static List<ComponentInfo> declaredIn(Path jar, String name) throws IOException {
        try {
            return ComponentInfo.declaredIn(
                    Objects.requireNonNullElse(LibFolder.headers(jar).getValue("Provide-Capability"), ""), name);
        } catch (IllegalArgumentException e) {
            throw new Refusal(name + " cannot be used: " + e.getMessage(), "Mend its @Provides.");
        }
    }

    private static void require(Framework<?> framework, Set<String> served, String why) {
        if (!served.contains(framework.name())) {
            throw new Refusal(
                    "this distribution has no " + framework.name() + " component, and " + why,
                    "Leave out fewer, or add a bundle that has one.");
        }
    }
}
