package dev.muster.itests.osgi;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.Refusal;
import dev.muster.itests.support.Muster;
import dev.muster.itests.support.Run;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Plug-ins that throw, or reach for what is not theirs. */
class FaultyPluginsTest {
    private static final String ERRMGR_OPEN = "public java.util.function.Consumer<Failure> open(Node n, JobControl j) ";
    private static final String SOUND = ERRMGR_OPEN + "{ return failure -> j.abort(); }";
    private static final String BOOM = "it threw java.lang.IllegalStateException: boom";

    @TempDir
    Path folder;

    private Run.Result run(String arguments) {
        return Muster.local().env("MUSTER_PLUGIN_PATH", folder).shell("muster " + arguments);
    }

    @Test
    void whereverOneThrowsItIsLeftOutWithOneWarningUnlessItWasAskedFor() throws Exception {
        Map<String, String> members = Map.of(
                "constructor", "public Faulty() { boom(); }" + SOUND,
                "initialiser", "static { boom(); }" + SOUND,
                "parameters", "public List<Parameter<?>> parameters() { return boom(); }" + SOUND,
                "declines", "public Optional<String> declines(Node n) { return boom(); }" + SOUND,
                "open", ERRMGR_OPEN + "{ return boom(); }");
        List<Path> jars = new ArrayList<>();
        for (String name : members.keySet()) {
            jars.add(SamplePlugins.faulty("Errmgr", name, members.get(name)).buildInto(folder));
        }
        assertEachWarnedOnce(run("run -n 1 echo rank"), "rank\n", jars);
        for (String name : members.keySet()) {
            Run.Result asked = run("run --mca errmgr " + name + " -n 1 echo rank");
            assertFailed(asked, "org.example." + name + ".jar", BOOM);
            assertThat(asked.out()).isEmpty();
        }
        assertThat(run("info errmgr").success().lines().filter(line -> line.contains(BOOM)))
                .hasSize(4);
    }

    @Test
    void inEveryFrameworkTheNextServesWhenOpeningThrows() throws Exception {
        Map<String, String> methods = Map.of(
                "Ras", "List<Host> allocate(Node n, List<NamedHosts> p)",
                "Rmaps", "List<String> policies() { return List.of(); } public Optional<Mapper> open(Node n, Policy p)",
                "Plm", "Starter open(Node n, List<String> c, Starter.Listener l)",
                "Oob", "Transport open(Node n, Bytes s, Transport.Listener l)",
                "Routed", "Routes open(Node n, int size)",
                "Grpcomm", "Collectives open(Node n, dev.muster.routed.Messenger m)",
                "Pmi", "PmiSession open(Node n, PmiHost h)",
                "Odls", "LocalRanks launch(Node n, Conditions c, List<RankSpec> r, LocalRanks.Listener l)",
                "Iof", "Sink open(Node n, OutputRequest r, Sink.Listener l)");
        List<Path> jars = new ArrayList<>();
        for (String type : methods.keySet()) {
            jars.add(SamplePlugins.faulty(
                            type, "bad" + jars.size(), "public " + methods.get(type) + "{ return boom(); }")
                    .buildInto(folder));
        }
        Path agent = Files.writeString(folder.resolve("agent"), "exec /bin/sh -c \"$2\"\n");
        assertEachWarnedOnce(
                run("run --mca plm_ssh_agent 'sh " + agent + "' --mca oob_tcp_if_include lo -H host1,host2 echo rank"),
                "rank\nrank\n",
                jars);
    }

    @Test
    void oneThatThrowsInTheMiddleOfAJobIsNamed() throws Exception {
        Path jar = SamplePlugins.faulty("Errmgr", "late", ERRMGR_OPEN + "{ return failure -> boom(); }")
                .buildInto(folder);
        assertFailed(run("run -n 1 false"), "the plug-in " + jar + " failed", BOOM);
        Muster debugging = Muster.local().env("MUSTER_PLUGIN_PATH", folder).env("MUSTER_DEBUG", 1);
        assertThat(debugging.run("run", "-n", "1", "false").err()).contains("Faulty.boom(");
    }

    @Test
    void aLateRefusalNamesThePluginAndKeepsTheFailureThatLedToIt() throws Exception {
        String refuse = "throw new Refusal(\"no licence\", \"Buy one.\");";
        Path errmgr = SamplePlugins.faulty(
                        "Errmgr", "refusing", ERRMGR_OPEN + "{ return failure -> { " + refuse + " }; }")
                .buildInto(folder);
        assertFailed(
                run("run -n 1 sh -c 'exit 7'"),
                "no licence (from the plug-in " + errmgr + ")",
                "Buy one.",
                "exited with status 7");
        Files.delete(errmgr);
        Path pmi = SamplePlugins.faulty(
                        "Pmi",
                        "refusing",
                        "public PmiSession open(Node n, PmiHost h) { return new PmiSession() {"
                                + " public void prepare(int rank, Environment variables) {} public void close() { "
                                + refuse + " } }; }")
                .buildInto(folder);
        Path agent = Files.writeString(folder.resolve("agent"), "exec /bin/sh -c \"$2\"\n");
        assertThat(run("run --mca plm_ssh_agent 'sh " + agent + "' --mca oob_tcp_if_include lo -H host1 sh -c 'exit 7'")
                        .failure(7))
                .containsSubsequence("exited with status 7", "host1: no licence (from the plug-in " + pmi + ")")
                .doesNotContain("lost");
    }

    @Test
    void aFaultOutsideTheTasksOfAJobKeepsTheFailureBeforeIt() throws Exception {
        Path jar =
                SamplePlugins.faulty("Sensor", "stray", """
        public Optional<Liveness> watchDaemons(Node n, Liveness.Neighbours others) {
            n.loop().after(java.time.Duration.ofMillis(20), () -> {
                if (n.self().rank() == 0 && new java.io.File("%s/now").exists()) {
                    boom();
                }
                watchDaemons(n, others);
            });
            return Optional.empty();
        }
        """.formatted(folder)).buildInto(folder);
        Path agent = Files.writeString(folder.resolve("agent"), "exec /bin/sh -c \"$2\"\n");
        // Rank 1 is told to end only after the head has heard of rank 0's failure.
        Files.writeString(folder.resolve("rank"), """
        cd "${0%/*}"
        [ $MUSTER_RANK = 0 ] && { until [ -e up ]; do sleep 0.05; done; exit 7; }
        trap 'touch now' TERM; touch up; while :; do sleep 0.05; done
        """);
        assertFailed(
                run("run --mca plm_ssh_agent 'sh " + agent + "' --mca oob_tcp_if_include lo -H host1:2 sh " + folder
                        + "/rank"),
                "the plug-in " + jar + " failed",
                "exited with status 7");
    }

    @Test
    void oneThatThrowsWhileItIsClosedFailsTheJobAndLosesNoOutput() throws Exception {
        Path jar = SamplePlugins.faulty("Pmi", "closing", """
        public PmiSession open(Node n, PmiHost h) {
            return new PmiSession() {
                public void prepare(int rank, Environment variables) {}

                public void close() { boom(); }
            };
        }
        """).buildInto(folder);
        Path agent = Files.writeString(folder.resolve("agent"), "exec /bin/sh -c \"$2\"\n");
        Run.Result result = run(
                "run --mca plm_ssh_agent 'sh " + agent + "' --mca oob_tcp_if_include lo -H host1,localhost echo rank");
        assertFailed(result, "the plug-in " + jar + " failed", BOOM);
        assertThat(result.err()).doesNotContain("lost");
        assertThat(result.out()).isEqualTo("rank\nrank\n");
    }

    @Test
    void oneThatReturnsNullIsNamedLikeOneThatThrows() throws Exception {
        String rmaps =
                "public List<String> policies() { return List.of(); } public Optional<Mapper> open(Node n, Policy p) ";
        record Case(String type, String name, String method, String members) {}
        List<Case> cases = List.of(
                new Case("Errmgr", "a", "open", ERRMGR_OPEN + "{ return null; }"),
                new Case(
                        "Errmgr", "b", "parameters", "public List<Parameter<?>> parameters() { return null; }" + SOUND),
                new Case(
                        "Errmgr", "c", "declines", "public Optional<String> declines(Node n) { return null; }" + SOUND),
                new Case("Rmaps", "d", "open", rmaps + "{ return null; }"),
                new Case(
                        "Rmaps",
                        "e",
                        "hosts",
                        rmaps + "{ return Optional.of(new Mapper() { public void map(Program p) {}"
                                + " public List<String> hosts() { return null; } }); }"));
        List<String> warnings = new ArrayList<>();
        for (Case faulty : cases) {
            Path jar = SamplePlugins.faulty(faulty.type, faulty.name, faulty.members)
                    .buildInto(folder);
            warnings.add("muster: the plug-in " + jar + " is left out: its " + faulty.method + "() returned null");
        }
        Run.Result result = run("run -n 1 echo rank");
        assertThat(result.err().lines()).containsExactlyInAnyOrderElementsOf(warnings);
        assertThat(result.out()).isEqualTo("rank\n");
        assertFailed(run("run --mca errmgr a -n 1 true"), "org.example.a.jar failed: its open() returned null");
        assertThat(run("info errmgr").success()).contains("its declines() returned null");
    }

    @Test
    void aFaultOutsideTheTasksOfADvmsJobsFailsThoseThatRunAndSparesThoseThatWait() throws Exception {
        Path jar = SamplePlugins.faulty("Ras", "stray", """
                        public List<Host> allocate(Node n, List<NamedHosts> p) {
                            n.loop().after(java.time.Duration.ofMillis(20), () -> {
                                if (new java.io.File("%s/now").delete()) {
                                    boom();
                                }
                                allocate(n, p);
                            });
                            return List.of();
                        }
                        """.formatted(folder)).buildInto(folder);
        Muster muster = Muster.local()
                .in(folder)
                .env("MUSTER_PLUGIN_PATH", folder)
                .env("MUSTER_DVM_DIR", folder.resolve("dvms"));
        muster.shell("muster dvm start -H localhost:1").success();
        try (Run running = muster.startShell("muster run --dvm default -n 1 sh -c 'echo up; exec sleep 600'")) {
            running.awaitLines(1);
            try (Run waiting = muster.startShell("muster run --dvm default -n 1 echo later")) {
                Run.await(waiting::toString, () -> waiting.err().contains("waits"));
                Files.createFile(folder.resolve("now"));
                assertFailed(running.finish(), "the plug-in " + jar + " failed", BOOM);
                assertThat(waiting.finish().out()).isEqualTo("later\n");
            }
        } finally {
            muster.run("dvm", "stop").success();
        }
    }

    @Test
    void oneThatImportsInternalsDoesNotResolve() throws Exception {
        SamplePlugins.needy("dev.muster.runtime.Frameworks")
                .against(InstalledBundle.library("dev.muster.runtime.jar"))
                .buildInto(folder);
        assertFailed(
                run("run --mca errmgr needy -n 1 true"),
                "needs the package dev.muster.runtime, which is internal to Muster",
                "use only the API");
    }

    @Test
    void eachKindOfImportThatIsNotMetHasItsOwnRemedy() throws Exception {
        Path tool = library("tool", "org.example.absent");
        Map<String, String> reasons = Map.of(
                "com.google.gson",
                "it needs the package com.google.gson, which no bundle among the plug-ins exports. Put that library's",
                "org.example.tool",
                "its library " + tool + " needs the package org.example.absent, which no bundle",
                "org.example.tool;version=\"[2,3)\"",
                "in version 2.0.0 up to but not 3.0.0, and " + tool + " has 1.5.0. Put a version of that library",
                "dev.muster.rmaps;version=9",
                "dev.muster.rmaps in version 9.0.0 or later, and the API of this Muster has 1.",
                "dev.muster.future;version=1",
                "and the API of this Muster has no such package. Rebuild it for this Muster",
                "dev.muster.oob.tcp",
                "dev.muster.oob.tcp, which is internal to Muster. Change it");
        List<String> imports = List.copyOf(reasons.keySet());
        for (int i = 0; i < imports.size(); i++) {
            SamplePlugins.faulty("Errmgr", "e" + i, SOUND)
                    .instruction("Import-Package", imports.get(i) + ",*")
                    .buildInto(folder);
        }
        Run.Result result = run("run -n 1 echo rank");
        assertThat(result.out()).isEqualTo("rank\n");
        for (int i = 0; i < imports.size(); i++) {
            String jar = "org.example.e" + i + ".jar is left out";
            assertThat(result.err().lines().filter(line -> line.contains(jar)))
                    .singleElement()
                    .asString()
                    .contains(reasons.get(imports.get(i)));
        }
    }

    private Path library(String name, String imported) throws Exception {
        return new PluginBuilder("org.example." + name)
                .source("package org.example." + name + "; public class Tool {}")
                .instruction("Export-Package", "org.example." + name + ";version=1.5")
                .instruction("Import-Package", imported + ",*")
                .buildInto(folder);
    }

    @Test
    void oneSeesItsOwnGsonAndNothingOfTheClassPath() throws Exception {
        Path gson = new PluginBuilder("com.google.gson")
                .source("package com.google.gson; public class Gson { public static String own() { return \"own\"; } }")
                .buildInto(folder.resolve("private"));
        SamplePlugins.faulty("Errmgr", "nosy", ERRMGR_OPEN + """
                {
                    System.err.println(com.google.gson.Gson.own());
                    for (var loader : List.of(Faulty.class.getClassLoader(), Thread.currentThread().getContextClassLoader())) {
                        for (String name : List.of("dev.muster.rmaps.Rmaps", "dev.muster.runtime.Frameworks", "dev.muster.boot.Main",
                                "dev.muster.routed.shared.Router", "org.apache.commons.cli.Option", "org.apache.felix.framework.Felix")) {
                            try {
                                System.err.println(loader.loadClass(name).getName());
                            } catch (ClassNotFoundException hidden) {
                            }
                        }
                    }
                    return failure -> j.abort();
                }
                """)
                .embed(gson)
                .instruction("DynamicImport-Package", "*,dev.muster.*;muster=internal")
                .buildInto(folder);
        // iof json needs Muster's own gson in the same run.
        Run.Result result = run("run --mca iof json -n 1 echo rank");
        assertThat(result.err()).isEqualTo("own\ndev.muster.rmaps.Rmaps\n");
        assertThat(result.out()).contains("\"rank\\n\"");
    }

    private static void assertEachWarnedOnce(Run.Result result, String out, List<Path> jars) {
        assertThat(result.err()).hasLineCount(jars.size());
        jars.forEach(jar -> assertThat(result.err()).contains("the plug-in " + jar + " is left out: " + BOOM));
        assertThat(result.out()).isEqualTo(out);
        assertThat(result.status()).isZero();
    }

    private static void assertFailed(Run.Result result, String... words) {
        assertThat(result.err()).contains(words).doesNotContain("internal error");
        assertThat(result.status()).isEqualTo(Refusal.EXIT_STATUS);
    }
}
