package dev.muster.dialect.ompi;

import dev.muster.dialect.Request;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** What Open MPI derives from the mapping, the binding and the number of ranks, where the user leaves one of them open. */
final class OmpiDefaultBinding {
    private static final String BIND_TO = "--bind-to";
    private static final String IF_FITS = ":if-fits";
    private static final List<String> PARTS =
            List.of("hwthread", "core", "l1cache", "l2cache", "l3cache", "numa", "socket", "package");

    /** Up to this many ranks, a job is bound to single CPUs. */
    private static final int SMALL_JOB = 2;

    private final Request request;

    /** The words of the mapping, with its modifiers. */
    private final List<String> mapping = new ArrayList<>();

    /** The first of them, or "". */
    private String policy = "";

    /** The value of --bind-to, or "". */
    private String given = "";

    private OmpiDefaultBinding(Request request) {
        this.request = request;
        for (String value : request.values("--map-by")) {
            String[] words = value.strip().toLowerCase(Locale.ROOT).split("[:,]", -1);
            mapping.addAll(List.of(words));
            policy = words[0].isEmpty() ? policy : words[0];
        }
        if (policy.isEmpty() && (request.has("-N") || request.has("-npersocket") || request.has("-ppn"))) {
            policy = "ppr";
        }
        for (String value : request.values(BIND_TO)) {
            given = value.startsWith(":") ? given : value;
        }
    }

    static void complete(Request request) {
        OmpiDefaultBinding defaults = new OmpiDefaultBinding(request);
        if (!defaults.isSettled()) {
            if (defaults.policy.equals("dist")) {
                defaults.completeDistance();
            } else if (OmpiDialect.isVersion5(request)) {
                defaults.completeVersion5();
            } else {
                defaults.completeVersion4();
            }
        }
    }

    /** Whether the user has named CPUs, or has used a form of Muster's own. */
    private boolean isSettled() {
        return OmpiMapping.hasRankfile(request)
                || request.has("--cpu-set")
                || request.has("--gpus-per-rank")
                || hasModifier("pe-list=")
                || mapping.contains("ordered")
                || request.values(BIND_TO).size() > 1
                || (!given.isEmpty()
                        && !given.matches("(?i)[a-z0-9]+([:,](overload-allowed|no-overload|if-supported))*"))
                || (!given.isEmpty() && !PARTS.contains(target()));
    }

    private String target() {
        return given.split("[:,]", 2)[0].toLowerCase(Locale.ROOT);
    }

    private boolean hasModifier(String start) {
        for (String word : mapping) {
            if (word.startsWith(start)) {
                return true;
            }
        }
        return false;
    }

    /** Returns the part of a host that the mapping deals ranks to, or "". */
    private String mappedPart() {
        for (String word : mapping) {
            if (PARTS.contains(word)) {
                return word;
            }
        }
        return request.has("-npersocket") ? "socket" : "";
    }

    private String cpu() {
        return mapping.contains("hwtcpus") ? "hwthread" : "core";
    }

    /** The device alone decides the order of the CPUs. */
    private void completeDistance() {
        if (given.isEmpty() && !hasModifier("pe=")) {
            bySize(cpu() + IF_FITS, "numa" + IF_FITS);
        }
    }

    /** It deals the ranks of a larger job to the NUMA nodes in turn. */
    private void completeVersion4() {
        String part = mappedPart();
        if (hasModifier("pe=")) {
            return;
        }
        if (given.isEmpty() && PARTS.contains(policy)) {
            request.add(BIND_TO, policy + IF_FITS);
        } else if (given.isEmpty()) {
            bySize(cpu() + IF_FITS, (part.isEmpty() ? "numa:across=numa" : "numa:1") + IF_FITS);
        } else if (policy.isEmpty()) {
            request.remove(BIND_TO);
            bySize(given, given + (isCache(target()) ? ":1" : "") + ":across=numa");
        } else if (part.isEmpty() && !List.of("core", "hwthread").contains(target())) {
            request.add(BIND_TO, ":across=" + target());
        } else if (isDealtInside(part)) {
            request.remove(BIND_TO);
            request.add(BIND_TO, given + ":1");
        }
    }

    /** Whether the ranks of a mapped part take the smaller parts in it in turn, and not core by core. */
    private boolean isDealtInside(String part) {
        boolean large = !List.of("", "hwthread", "core").contains(part);
        return isCache(target())
                ? large && !part.equals(target())
                : target().equals("numa") && large && !part.equals("numa");
    }

    private static boolean isCache(String part) {
        return part.endsWith("cache");
    }

    /** It numbers the ranks part by part, and binds none by default if it may oversubscribe. */
    private void completeVersion5() {
        String part = mappedPart();
        if (given.isEmpty() && !hasModifier("pe=")) {
            if (mayOversubscribe()) {
                request.add(BIND_TO, "none");
                return;
            }
            if (policy.isEmpty() || !part.isEmpty()) {
                request.add(BIND_TO, (part.isEmpty() ? cpu() : part) + IF_FITS);
            } else {
                bySize(cpu() + IF_FITS, "numa" + IF_FITS);
            }
        } else if (policy.isEmpty()
                && PARTS.contains(target())
                && !List.of("core", "hwthread").contains(target())) {
            part = target();
            request.add(BIND_TO, ":across=" + part);
        }
        // The ranks of a span stay in the order in which they were dealt.
        if (!part.isEmpty()
                && !mapping.contains("span")
                && !request.values("--rank-by").contains("slot")) {
            request.add(BIND_TO, ":in-order");
        }
    }

    private boolean mayOversubscribe() {
        return request.has("--oversubscribe")
                || mapping.contains("oversubscribe")
                || request.parameter(OmpiHosts.OVERSUBSCRIBE).orElse("").matches("(?i)1|true|yes|on");
    }

    /** Only the mapping can tell the size of a job that gives no count. */
    private void bySize(String small, String large) {
        long ranks = 0;
        boolean known = true;
        for (int program = 0; program < request.programCount(); program++) {
            List<String> counts = request.program(program).values("-n");
            boolean counted = !counts.isEmpty() && counts.getFirst().matches("[0-9]{1,9}");
            known &= counted;
            ranks += counted ? Long.parseLong(counts.getFirst()) : 1;
        }
        if (ranks <= SMALL_JOB) {
            request.add(BIND_TO, known ? small : small + ":max-ranks=" + SMALL_JOB);
        }
        if (ranks > SMALL_JOB || !known) {
            request.add(BIND_TO, large);
        }
    }
}
