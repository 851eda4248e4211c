package dev.muster.itests.osgi;

import java.util.Locale;

/** Third parties' components. */
final class SamplePlugins {
    private SamplePlugins() {}

    /** A routed component, "chain", that outranks the built-in ones. */
    static PluginBuilder chain() {
        return new PluginBuilder("org.example.chain").source("""
                package org.example.chain;

                import dev.muster.core.*;
                import dev.muster.routed.*;

                @Provides(framework = Routed.FRAMEWORK, name = "chain", priority = 900)
                public class ChainRouted implements Routed {
                    record Chain(int size) implements Routes {
                        public int parent(int member) {
                            return member - 1;
                        }

                        public int[] children(int member) {
                            return member + 1 < size ? new int[] {member + 1} : new int[0];
                        }
                    }

                    public Routes open(Node node, int size) {
                        node.log(FRAMEWORK).info("link {} of the chain", node.self().rank());
                        return new Chain(size);
                    }
                }
                """);
    }

    /** An rmaps component, "modest", that starts only as many ranks as its parameter says. */
    static PluginBuilder modest(int priority) {
        return new PluginBuilder("org.example.modest").source("""
                package org.example.modest;

                import dev.muster.core.*;
                import dev.muster.rmaps.*;
                import java.util.*;

                @Provides(framework = Rmaps.FRAMEWORK, name = "modest", priority = %d)
                public class ModestRmaps implements Rmaps {
                    static final Parameter<Integer> RANKS = Parameter.integer("rmaps_modest_ranks", 2, 1, 4, "How many");

                    public List<Parameter<?>> parameters() {
                        return List.of(RANKS);
                    }

                    public List<String> policies() {
                        return List.of("slot");
                    }

                    public Optional<Mapper> open(Node node, Policy policy) {
                        return Optional.of(program -> {
                            for (int left = program.ranks().orElse(node.get(RANKS)); left > 0; left--) {
                                program.place(0);
                            }
                        });
                    }
                }
                """.formatted(priority));
    }

    /** An errmgr component that needs a class of another bundle. */
    static PluginBuilder needy(String className) {
        return new PluginBuilder("org.example.needy").source("""
                package org.example.needy;

                import dev.muster.core.*;
                import dev.muster.errmgr.*;

                @Provides(framework = Errmgr.FRAMEWORK, name = "needy", priority = 900)
                public class NeedyErrmgr implements Errmgr {
                    public java.util.function.Consumer<Failure> open(Node node, JobControl job) {
                        System.out.println("found " + %s.class.getName());
                        return failure -> job.abort();
                    }
                }
                """.formatted(className));
    }

    /** A component of high priority, with the given members. Their {@code boom()} throws. */
    static PluginBuilder faulty(String type, String name, String members) {
        return new PluginBuilder("org.example." + name)
                .source("""
                package org.example.%2$s;

                import dev.muster.core.*;
                import dev.muster.%3$s.*;
                import java.util.*;

                @Provides(framework = "%3$s", name = "%2$s", priority = 900)
                public class Faulty implements %1$s {
                    static <T> T boom() {
                        throw new IllegalStateException("boom");
                    }

                    %4$s
                }
                """.formatted(type, name, type.toLowerCase(Locale.ROOT), members));
    }

    /** A grpcomm component, "flat", in which every member sends to every member. */
    static PluginBuilder flat(String version) {
        return new PluginBuilder("org.example.flat")
                .instruction("Bundle-Version", version)
                .source("""
                package org.example.flat;

                import dev.muster.core.*;
                import dev.muster.grpcomm.*;
                import dev.muster.oob.Lane;
                import dev.muster.routed.Messenger;
                import java.util.*;
                import java.util.function.Consumer;

                @Provides(framework = Grpcomm.FRAMEWORK, name = "flat", priority = 1)
                public class FlatGrpcomm implements Grpcomm {
                    public Collectives open(Node node, Messenger messenger) {
                        Map<String, Integer> counts = new HashMap<>();
                        Map<String, TreeMap<Integer, Bytes>> heard = new HashMap<>();
                        Map<String, Runnable> waiting = new HashMap<>();
                        messenger.listen("grpcomm.flat.part", (from, message) -> {
                            String key = message.text();
                            heard.computeIfAbsent(key, _ -> new TreeMap<>()).put(from, message.rest());
                            waiting.getOrDefault(key, () -> {}).run();
                        });
                        return new Collectives() {
                            public void allgather(Group group, Bytes part, Consumer<List<Bytes>> done) {
                                String key = group.name() + counts.merge(group.name(), 1, Integer::sum);
                                waiting.put(key, () -> {
                                    if (heard.get(key).size() == group.members().size()) {
                                        done.accept(List.copyOf(heard.get(key).values()));
                                    }
                                });
                                Bytes message = new WireWriter().text(key).rest(part).toBytes();
                                for (int member : group.members().toArray()) {
                                    messenger.send(member, "grpcomm.flat.part", Lane.CONTROL, message);
                                }
                            }

                            public List<Progress> progress() {
                                return List.of();
                            }
                        };
                    }
                }
                """);
    }

    /**
     * An oob component, "wrapped", around a private copy of the tcp transport. It cannot import the internal packages
     * that the transport uses, so it embeds their jars too, and imports only the public packages of those.
     */
    static PluginBuilder wrapped() {
        return new PluginBuilder("org.example.wrapped")
                .embed(InstalledBundle.library("dev.muster.oob-tcp.jar"))
                .embed(InstalledBundle.library("dev.muster.oob.jar"))
                .embed(InstalledBundle.library("dev.muster.core.jar"))
                .instruction("-bundleannotations", "org.example.*")
                .instruction("Import-Package", "dev.muster.core,dev.muster.oob,!org.jspecify.*,*")
                .source("""
                package org.example.wrapped;

                import dev.muster.core.*;
                import dev.muster.oob.*;

                @Provides(framework = Oob.FRAMEWORK, name = "wrapped", priority = 1)
                public class WrappedOob implements Oob {
                    public Transport open(Node node, Bytes secret, Transport.Listener listener) {
                        return new dev.muster.oob.tcp.TcpOob().open(node, secret, listener);
                    }
                }
                """);
    }
}
