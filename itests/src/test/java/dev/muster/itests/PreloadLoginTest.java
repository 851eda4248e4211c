package dev.muster.itests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.itests.support.Muster;
import dev.muster.itests.support.Run;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The script of a login for --preload-muster, alone. Its copy is a few scripts, whose daemon prints where it is. */
class PreloadLoginTest {
    private static final String PREPARE = """
            mkdir -p source/bin source/lib source/libexec source/runtime/bin quick tmp
            echo 'echo "${0%/bin/*}"' >source/bin/muster
            echo 'mv "${0%/libexec/*}" "$2"' >source/libexec/preload-start.sh
            echo : >source/runtime/bin/java
            echo : >quick/sleep
            sed -i '1i #!/bin/sh' source/bin/* source/libexec/* source/runtime/bin/* quick/*
            chmod +x source/bin/* source/libexec/* source/runtime/bin/* quick/*
            echo build >source/lib/classpath
            echo muster_listed=all >source/files
            tar -cf archive -C source .
            export HOME=$PWD/home TMPDIR=$PWD/tmp muster_name=copy muster_arch=$(uname -m) muster_cache= muster_index=1
            export muster_home=/nowhere muster_java=/nowhere muster_build=build
            unset XDG_CACHE_HOME
            log_in() {
              { wc -c <archive; cat archive; } >answers
              PATH=$PWD/quick:$PATH sh "$SCRIPT" <answers | sed "s#$PWD/##; s/-$(id -u)/-UID/" | uniq
            }
            """;

    private static final String GREETING = "muster daemon here";

    @TempDir
    Path folder;

    private Run.Result shell(String script) {
        return Muster.local()
                .in(folder)
                .env("SCRIPT", Muster.HOME.resolve("libexec/preload-login.sh"))
                .shell(PREPARE + script);
    }

    @Test
    void theLockAndTheHalfCopyOfAHostThatDiedAreTakenOver() {
        Run.Result result = shell("""
                mkdir -p home/.cache/muster/copy.lock home/.cache/muster/copy.part-dead
                echo 'dead 7' >home/.cache/muster/copy.lock/beat
                log_in
                ls home/.cache/muster
                """);
        assertThat(result.successLines())
                .containsExactly(GREETING, "busy", "size", "send", "home/.cache/muster/copy", "copy");
    }

    @Test
    void aCopyThatTheHomeCannotHoldIsKeptUnderTmpdirAndFoundThereAgain() {
        String copy = "tmp/cache-of-muster-UID/copy";
        assertThat(shell("touch home; log_in; log_in").successLines())
                .containsExactly(GREETING, "size", "send", copy, GREETING, copy);
    }

    @Test
    void aLinkInThePlaceOfThatFolderIsNotFollowed() {
        Run.Result result = shell("touch home; ln -s ../quick tmp/cache-of-muster-$(id -u); log_in");
        assertThat(result.lines()).containsExactly(GREETING);
        assertThat(result.err()).contains("cannot keep a copy", "or is a link", "plm_base_preload_dir");
    }

    @Test
    void anInstallationThatAnyoneCouldHavePutThereIsPassedOver() {
        Run.Result result = shell("""
                mkdir open; ln -s ../source open/muster; muster_home=$PWD/open/muster
                log_in
                chmod 1777 open
                log_in
                """);
        assertThat(result.successLines())
                .containsExactly(GREETING, "open/muster", GREETING, "size", "send", "home/.cache/muster/copy");
    }
}
