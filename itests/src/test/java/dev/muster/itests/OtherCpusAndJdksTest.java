package dev.muster.itests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.itests.support.Muster;
import dev.muster.itests.support.Needs;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The installation on another CPU and another JDK than those that made it. */
class OtherCpusAndJdksTest {
    private static final String JAVA_HOME = System.getProperty("java.home");

    @TempDir
    Path folder;

    /** JUnit would warn of each link that leaves the folder. */
    @AfterEach
    void removeLinks() {
        Muster.local().in(folder).shell("find . -type l -delete").success();
    }

    /** Makes the folder "jdk", which passes for this JDK and has the script as its java. */
    private Muster withJava(String script) {
        Muster muster = Muster.local().in(folder).env("REAL", JAVA_HOME).env("FROM", Muster.HOME);
        muster.env("SCRIPT", script).shell("""
                mkdir -p jdk/bin; ln -s "$REAL"/{release,conf} jdk
                printf '#!/bin/bash\\n%s\\n' "$SCRIPT" >jdk/bin/java; chmod +x jdk/bin/java""").success();
        return muster;
    }

    /** The JVM says what it finds in a cache's region for code when it is allowed to use that. */
    @Test
    void noCacheHoldsMachineCode() {
        assertThat(Muster.local()
                        .env("REAL", JAVA_HOME)
                        .env("FROM", Muster.HOME)
                        .shell("""
                for cache in "$FROM"/lib/cache/*.aot; do
                  "$REAL/bin/java" -XX:+UseSerialGC -XX:AOTMode=on -XX:AOTCache="$cache" -Xlog:aot+codecache+init:stdout:none \\
                    --enable-native-access=ALL-UNNAMED --add-exports=java.base/sun.net.www.protocol.http=ALL-UNNAMED \\
                    -Xbootclasspath/a:/proc/self/fd/199 -cp /proc/self/fd/199 --version 199<"$(echo "$FROM"/lib/cache/*.jar)" | grep -i code
                done""")
                        .successLines())
                .hasSize(4)
                .containsOnly("AOT Code Cache is empty");
    }

    /** That CPU has no AVX. With AOTMode=on, the JVM fails rather than do without the cache. */
    @Test
    void aJobRunsFromTheCacheOnAnOldCpu() {
        Needs.that(System.getProperty("os.arch").equals("amd64"), "x86-64");
        String qemu = Needs.file("/usr/bin/qemu-x86_64");
        Muster muster = withJava("exec " + qemu + " -cpu Nehalem \"$REAL/bin/java\" -XX:AOTMode=on \"$@\"");

        assertThat(muster.env("JAVA_HOME", folder.resolve("jdk"))
                        .shell("muster run -n 1 sh -c 'readlink /proc/$PPID/exe; grep -cm1 local.aot /proc/$PPID/maps'")
                        .successLines())
                .containsExactly(qemu, "1");
    }

    /** This JDK stands in for a later one: it knows none of the renamed flags, and warns of the obsolete UseOprofile. */
    @Test
    void aLaterJdkMayHaveDroppedFlags() {
        Muster muster = withJava("""
                set -- "${@/-XX:-MaxFDLimit/-XX:-UseOprofile}"; set -- "${@/-XX:-AOT/-XX:-Dropped}"
                exec "$REAL/bin/java" "${@/--sun-misc/--dropped}\"""");

        assertThat(muster.shell("""
                mkdir copy; cp -a "$FROM"/{bin,etc,plugins} copy; ln -s "$FROM"/{lib,libexec} "$PWD/jdk" copy; mv copy/jdk copy/runtime
                copy/bin/muster run -n 1 sh -c 'grep -zcx -e -XX:-UseOprofile /proc/$PPID/cmdline'""").successLines()).containsExactly("1");
    }
}
