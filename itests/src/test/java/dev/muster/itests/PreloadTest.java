package dev.muster.itests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.itests.support.Cluster;
import dev.muster.itests.support.Muster;
import dev.muster.itests.support.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each test host has a /mnt of its own. */
class PreloadTest {
    private static final String RUN = "muster run -H head,node1,node2 --mca routed_tree_radix 1 ";
    private static final String LANDING = "--mca odls_base_preload_dir /dev/shm ";

    @Test
    void whatOnlyTheHeadHasRunsOnEveryNodeAndGoesWithTheJob() {
        List<String> lines = Cluster.head()
                .shell("""
                        set -e; mkdir -p /mnt/preload/in/deep; cd /mnt/preload; trap 'rm -r /mnt/preload' EXIT
                        head -c 9000000 /dev/urandom > in/deep/data; chmod 640 in/deep/data
                        echo '#!/bin/sh
                        [ "$MUSTER_PRELOAD_DIR" = "$PWD" ] && echo $(hostname) $(stat -c %a in/deep/data) $(cksum < in/deep/data)
                        ' > only-here; chmod +x only-here; cksum < in/deep/data
                        """ + RUN + LANDING + "--preload-binary --preload-files in ./only-here | sort")
                .successLines();
        String sum = " 640 " + lines.getFirst();
        assertThat(lines).containsExactly(lines.getFirst(), "head" + sum, "node1" + sum, "node2" + sum);
        Cluster.awaitNothingLeft("head", "node1", "node2");
    }

    @Test
    void aRestartedJobGetsFreshCopies(@TempDir Path folder) throws IOException {
        Files.writeString(folder.resolve("input"), "fresh\n");
        Run.Result result = Muster.local()
                .in(folder)
                .shell("muster run -n 1 --max-restarts 1 --wdir / --preload-files input sh -c "
                        + "'pwd; cd $MUSTER_PRELOAD_DIR; cat input; echo spoilt > input; [ $MUSTER_EPOCH = 1 ]'");
        assertThat(result.status()).isZero();
        assertThat(result.lines()).containsExactly("/", "fresh", "/", "fresh");
    }

    @Test
    void whatCannotBeSentIsRefusedBeforeAnyHostIsAsked(@TempDir Path folder) {
        Muster head = Cluster.head().in(folder);
        assertThat(head.shell(RUN + "--preload-files absent true").failure(125))
                .contains("cannot preload: " + folder + "/absent is missing");
        assertThat(head.shell("mkdir a b; touch a/x b/x; " + RUN + "--preload-files a/x,b/x true")
                        .failure(125))
                .contains("as 'x'");
        assertThat(head.shell(RUN + "--preload-binary ./absent").failure(127)).contains("'./absent' was not found");
    }

    @Test
    void aFullDiskAndANoexecFolderAreNamed() {
        String mount = "mkdir /mnt/small; mount -t tmpfs -o %s none /mnt/small";
        Cluster.on("node1").shell(mount.formatted("size=4k")).success();
        Cluster.on("node2").shell(mount.formatted("noexec")).success();
        try {
            String run = "muster run --mca odls_base_preload_dir /mnt/small --preload-binary -H ";
            assertThat(Cluster.head().shell(run + "node1 true").failure(125))
                    .contains("node1: cannot preload into /mnt/small: true: No space left on device");
            assertThat(Cluster.head().shell(run + "node2 true").failure(125))
                    .contains("node2: cannot preload into /mnt/small: true: no program can be executed there");
            assertThat(Cluster.on("node1").shell("ls /mnt/small").success()).isEmpty();
        } finally {
            Stream.of("node1", "node2")
                    .forEach(host -> Cluster.on(host)
                            .shell("umount -l /mnt/small; rmdir /mnt/small")
                            .success());
        }
    }
}
