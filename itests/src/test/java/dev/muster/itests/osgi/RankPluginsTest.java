package dev.muster.itests.osgi;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.itests.support.Cluster;
import dev.muster.itests.support.Muster;
import dev.muster.itests.support.Run;
import dev.muster.itests.support.TerminalUser;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A third party's wire-up protocol and odls, as the authors' pages show them. */
class RankPluginsTest {
    @TempDir
    static Path plugins;

    @BeforeAll
    static void build() throws Exception {
        new PluginBuilder("org.example.ranks").source("""
                package org.example.ranks;

                import dev.muster.core.*;
                import dev.muster.pmi.*;
                import java.util.*;

                @Provides(framework = Pmi.FRAMEWORK, name = "words", priority = 1)
                public class WordsPmi implements Pmi {
                    public PmiSession open(Node node, PmiHost host) {
                        KeyValueSpaces spaces = new KeyValueSpaces(host, Map.of());
                        return new PmiSession() {
                            public void prepare(int rank, Environment environment) {
                                environment.set("WORDS_FD", 3);
                            }

                            public void lost(Ranges ranks, String why) {
                                spaces.lost(ranks);
                            }

                            public boolean adopt(int rank, String greeting, Conduit socket) {
                                if (!greeting.equals("words")) {
                                    return false;
                                }
                                host.initialized(rank, "abort", "bye", "Have every rank say bye.");
                                PmiConnection connection = new PmiConnection("words", host, rank, socket);
                                Client client = new Client(connection, spaces.join(rank), rank);
                                connection.start(client);
                                client.reply("ok");
                                return true;
                            }
                        };
                    }

                    record Client(PmiConnection connection, KeyValueSpace space, int rank)
                            implements PmiConnection.Handler {
                        public int requestLength(Bytes input) {
                            int newline = input.indexOf('\\n', 0);
                            return newline < 0 ? -1 : newline + 1;
                        }

                        public void serve(Bytes request) {
                            String[] words = request.toLatin1().strip().split(" ");
                            switch (words[0] + "/" + words.length) {
                                case "put/3" -> { space.put(words[1], words[2]); reply("ok"); }
                                case "get/2" -> reply(space.get(words[1]).orElse(""));
                                case "fence/1" -> space.fence(rank, () -> reply("ok"), this::reply);
                                case "bye/1" -> { connection.finish(); reply("ok"); }
                                default -> throw connection.malformed("with an unknown command", request);
                            }
                        }

                        void reply(String line) {
                            connection.send(Bytes.latin1(line + "\\n"));
                        }
                    }
                }
                """).source("""
                package org.example.ranks;

                import dev.muster.core.*;
                import dev.muster.odls.*;
                import java.util.*;

                @Provides(framework = Odls.FRAMEWORK, name = "boxed", priority = 60)
                public class BoxedOdls implements WrappingOdls {
                    public Odls around(Odls spawn) {
                        return (node, conditions, ranks, listener) -> {
                            LocalRanks started =
                                    spawn.launch(node, conditions, ranks.stream().map(BoxedOdls::boxed).toList(), listener);
                            if (node.environment().text("BOXED_FAULT").isPresent()) {
                                throw new IllegalStateException("boom");
                            }
                            node.environment().text("BOXED_FAULT_AT").ifPresent(file -> failOnceThere(node, file));
                            return started;
                        };
                    }

                    static void failOnceThere(Node node, String file) {
                        if (new java.io.File(file).exists()) {
                            throw new IllegalStateException("boom");
                        }
                        node.loop().after(java.time.Duration.ofMillis(20), () -> failOnceThere(node, file));
                    }

                    static RankSpec boxed(RankSpec rank) {
                        List<Bytes> command = new ArrayList<>(List.of(Bytes.utf8("env"), Bytes.utf8("BOX=box")));
                        command.addAll(rank.command());
                        return new RankSpec(rank.rank(), command, rank.environment(), rank.directory(),
                                rank.directoryRequired(), rank.input(), rank.cpus());
                    }
                }
                """).buildInto(plugins);
    }

    @Test
    void wrappedRanksOnTwoHostsExchangeValues() {
        String rank = "say() { echo \"$*\" >&$WORDS_FD; read -r reply <&$WORDS_FD; }; say words;"
                + " say put k$MUSTER_RANK $BOX$MUSTER_RANK; say fence; say get k$((1 - MUSTER_RANK));"
                + " echo $MUSTER_RANK got $reply; say bye";
        assertThat(Cluster.head()
                        .env("MUSTER_PLUGIN_PATH", plugins)
                        .shell("muster run -H node1,node2 -n 2 --map-by node --mca odls boxed sh -c '" + rank + "'")
                        .successLines())
                .containsExactlyInAnyOrder("0 got box1", "1 got box0");
    }

    @Test
    void aWrappedRankHasTheTerminalWhichAnInternalErrorGivesBack(@TempDir Path folder) {
        TerminalUser.play(
                Muster.local()
                        .in(folder)
                        .env("MUSTER_PLUGIN_PATH", plugins)
                        .env("BOXED_FAULT_AT", folder.resolve("fault")),
                "<m=$(stty -g); muster run --tty 0 -n 1 sh -c 'echo in-$BOX >/dev/tty; read -r _; touch fault; exec sleep 600';"
                        + " s=$?; [ $m = $(stty -g) ] && echo restored-$s\n",
                ">in-box",
                "<\r",
                ">boom",
                ">restored-125");
    }

    @Test
    void aWrapperThatThrowsOnceItsRanksHaveStartedFailsTheJob() {
        Run.Result result = Muster.local()
                .env("MUSTER_PLUGIN_PATH", plugins)
                .env("BOXED_FAULT", "1")
                .run("run", "-n", "1", "sleep", "100");
        assertThat(result.status()).as(result.toString()).isEqualTo(125);
        assertThat(result.err())
                .contains("org.example.ranks.jar failed: it threw java.lang.IllegalStateException: boom");
    }
}
