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
    }

    @Test
    void oneThatImportsInternalsDoesNotResolve() throws Exception {
        SamplePlugins.needy("dev.muster.runtime.Head")
                .against(InstalledBundle.library("dev.muster.runtime.jar"))
                .buildInto(folder);
        assertFailed(run("run --mca errmgr needy -n 1 true"), "needs the package dev.muster.runtime");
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
                        for (String name : List.of("dev.muster.rmaps.Rmaps", "dev.muster.runtime.Head", "dev.muster.boot.Main",
                                "dev.muster.oob.framing.FrameQueue", "org.apache.commons.cli.Option", "org.apache.felix.framework.Felix")) {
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
