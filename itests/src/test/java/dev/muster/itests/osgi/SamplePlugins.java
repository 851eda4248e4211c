package dev.muster.itests.osgi;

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
}
