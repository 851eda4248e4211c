package dev.muster.itests.osgi;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.muster.itests.support.Cluster;
import dev.muster.itests.support.ExampleProject;
import dev.muster.itests.support.Muster;
import dev.muster.itests.support.Needs;
import dev.muster.itests.support.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The example {@code sstore s3}, with SeaweedFS on node5. No host sees another's saves. */
class SstorePluginsTest {
    private static final String ACCESS_KEY = "TESTACCESSKEY";
    private static final String SECRET = "test-secret-key";
    private static final String STORE = " --mca sstore_s3_endpoint http://node5:8333 ";

    /** Says where it starts from, and saves at each request. With a limit, it ends once it has saved that number. */
    private static final String RANK = """
            n=${MUSTER_SNAPSHOT:-0} state=nothing
            [ "$MUSTER_SNAPSHOT" ] && state=$(cat "$MUSTER_RESTORE_DIR/state")
            save() {
              mkdir "$MUSTER_SAVE_DIR/$1.tmp"
              echo "$1 of $MUSTER_RANK" >"$MUSTER_SAVE_DIR/$1.tmp/state"
              [ "$MUSTER_RANK$1" = 03 ] && head -c 9000000 /dev/urandom >"$MUSTER_SAVE_DIR/$1.tmp/large"
              mv "$MUSTER_SAVE_DIR/$1.tmp" "$MUSTER_SAVE_DIR/$1"
            }
            trap 'save $((n += 1))' "$MUSTER_CHECKPOINT_SIGNAL"
            echo $MUSTER_JOB >job; echo $$ >pid.$MUSTER_RANK
            echo "$state on $(hostname)"
            until [ -e end ] || [ "$n" = "$1" ]; do sleep 0.05; done
            """;

    @TempDir
    static Path shared;

    private static @Nullable Run server;

    @TempDir
    Path folder;

    @BeforeAll
    static void startTheService() throws IOException {
        Muster host = Cluster.on("node5").in(shared).env("WEED", Needs.peer("seaweedfs/bin/weed"));
        Files.writeString(shared.resolve("s3.json"), """
                {"identities": [{"name": "test", "actions": ["Admin", "Read", "Write", "List"],
                  "credentials": [{"accessKey": "%s", "secretKey": "%s"}]}]}
                """.formatted(ACCESS_KEY, SECRET));
        Files.writeString(shared.resolve("keys"), keys(SECRET));
        // It puts sockets with fixed names in /tmp, so it gets one of its own.
        server = host.under("unshare", "--mount").startShell("""
                mount -t tmpfs none /mnt && cp s3.json /mnt && cd /mnt && mount -t tmpfs none /tmp &&
                exec "$WEED" server -ip=node5 -dir=/mnt -master.telemetry=false -master.peers=none \
                  -master.volumeSizeLimitMB=100 -volume.max=20 -volume.minFreeSpace=0 \
                  -filer -s3 -s3.config=s3.json -s3.port.iceberg=0
                """);
        Path plugins = Files.createDirectory(shared.resolve("plugins"));
        Files.copy(ExampleProject.jar("sstore-s3"), plugins.resolve("s3.jar"));
        Run started = server;
        Run.await(started::toString, () -> !started.isAlive() || started.err().contains("Start Seaweed S3 API Server"));
        assertThat(started.isAlive()).as(started.toString()).isTrue();
        assertThat(host.shell("echo s3.bucket.create -name bucket | \"$WEED\" shell -master=node5:9333")
                        .out())
                .contains("created bucket");
    }

    private static String keys(String secret) {
        return "aws_access_key_id = " + ACCESS_KEY + "\naws_secret_access_key = " + secret + "\n";
    }

    @AfterAll
    static void stopTheService() {
        if (server != null) {
            server.close();
            Cluster.awaitNothingLeft("head", "node1", "node2", "node3", "node4", "node5");
        }
    }

    @BeforeEach
    void writeTheRank() throws IOException {
        Files.writeString(folder.resolve("rank"), RANK);
    }

    private Muster on(String host) {
        return Cluster.on(host)
                .in(folder)
                .env("MUSTER_PLUGIN_PATH", shared.resolve("plugins"))
                .env("MUSTER_DVM_DIR", folder.resolve("dvms"))
                .env("MUSTER_MCA_sstore_s3_credentials", shared.resolve("keys"))
                .env("MUSTER_MCA_sstore_s3_local_dir", "/mnt");
    }

    private Run.Result shell(String script) {
        return on("head").shell(script);
    }

    private List<String> listed(String url) {
        JsonObject all = JsonParser.parseString(
                        shell("muster snapshots --json" + STORE + url).success())
                .getAsJsonObject();
        return all.getAsJsonArray("snapshots").asList().stream()
                .map(JsonElement::getAsJsonObject)
                .map(row -> row.get("epoch") + "-" + row.get("number") + " " + row.get("ranks") + " " + row.get("good"))
                .toList();
    }

    /** Has the job save, kills rank 1, and waits until both ranks are back. */
    private void recover(Run job, int number, String first, String second) {
        assertThat(shell("muster checkpoint $(cat job)").success()).isEqualTo(number + "\n");
        shell("kill -KILL $(cat pid.1)").success();
        assertThat(job.awaitLines(4).subList(2, 4))
                .containsExactlyInAnyOrder(number + " of 0 on " + first, number + " of 1 on " + second);
    }

    private void assertRestarted(Run.Result result, int number, String... lines) {
        assertThat(result.status()).as(result.toString()).isZero();
        assertThat(result.err()).isEqualTo("muster: restarting from snapshot " + number + "\n");
        assertThat(result.lines()).containsExactlyInAnyOrder(lines);
    }

    @Test
    void aJobRecoversAndIsRestartedOnOtherHosts() throws IOException {
        String url = "s3://bucket/some/job";
        try (Run job = on("head")
                .startShell("exec muster run -H node1,node2 -n 2 --max-restarts 1 --mca compress zstd"
                        + " --mca sstore_base_keep 2 --snapshot-dir " + url + STORE + "sh rank")) {
            job.awaitLines(2);
            recover(job, 1, "node1", "node2");
            assertThat(on("node3").shell("muster restart" + STORE + url).failure(125))
                    .contains("another job is using " + url, "on head");
            assertThat(shell("muster checkpoint $(cat job); muster checkpoint --stop $(cat job)")
                            .err())
                    .contains("muster restart " + url);
            assertThat(job.finish().status()).isEqualTo(143);
        }
        assertThat(listed(url)).containsExactly("1-2 2 true", "1-3 2 true");
        assertThat(shell("muster run --snapshot-dir " + url + STORE + "true").failure(125))
                .contains("holds snapshots of an earlier run");

        Files.createFile(folder.resolve("end"));
        String restart = "muster restart -H node3,node4" + STORE + url;
        assertRestarted(on("node3").shell(restart), 3, "3 of 0 on node3", "3 of 1 on node4");

        // Through the service's own shell, as its administrator would.
        Cluster.on("node5")
                .in(shared)
                .env("WEED", Needs.peer("seaweedfs/bin/weed"))
                .shell("""
                ask() { echo "$1" | "$WEED" shell -master=node5:9333 2>&1; }
                data=/buckets/bucket/some/job/data
                for work in $(ask "fs.ls $data" | grep -o 'work-[0-9a-f]*'); do ask "fs.rm $data/$work/part-3-0-1/1"; done
                """)
                .success();
        Run.Result listing = shell("muster snapshots" + STORE + url);
        assertThat(listing.status()).as(listing.toString()).isOne();
        Run.Result older = shell(restart);
        assertThat(older.err())
                .contains("snapshot 3 of epoch 1 is damaged", "is missing", "restarting from snapshot 2");
        assertThat(older.lines()).containsExactlyInAnyOrder("2 of 0 on node3", "2 of 1 on node4");
        assertThat(folder.resolve("s3:")).doesNotExist();
        assertThat(Cluster.on("node1").shell("find /mnt -name state").success()).isEmpty();
    }

    @Test
    void inADvmAndABatch() throws IOException {
        String url = "s3://bucket/dvm";
        shell("muster dvm start -H node1:1,node2:1").success();
        try {
            try (Run job = on("head")
                    .startShell("exec muster run --dvm default -n 2 --max-restarts 1 --snapshot-dir " + url + STORE
                            + "sh rank")) {
                job.awaitLines(2);
                recover(job, 1, "node1", "node2");
                assertThat(shell("muster restart --dvm default" + STORE + url).failure(125))
                        .contains("another job");
                Files.createFile(folder.resolve("end"));
                assertThat(job.finish().status()).isZero();
            }
            assertRestarted(
                    shell("muster restart --dvm default" + STORE + url), 1, "1 of 0 on node1", "1 of 1 on node2");
            assertRestarted(
                    shell("muster restart -H node3,node4" + STORE + url), 1, "1 of 0 on node3", "1 of 1 on node4");

            Files.delete(folder.resolve("end"));
            Files.writeString(
                    folder.resolve("jobs"),
                    "--snapshot-dir s3://bucket/a sh rank 2\n--snapshot-dir s3://bucket/ab sh rank 1\n");
            shell("muster run --dvm default -n 1 --checkpoint-every 0.1" + STORE + "--batch jobs")
                    .success();
            assertThat(listed("s3://bucket/a")).containsExactly("0-1 1 true", "0-2 1 true");
            assertThat(listed("s3://bucket/ab/")).containsExactly("0-1 1 true");
            assertThat(shell("muster run --dvm default --snapshot-dir gs://bucket/x true")
                            .failure(125))
                    .contains("claims the scheme 'gs'");
        } finally {
            shell("muster dvm stop").success();
        }
    }

    @Test
    void theLockOfAKilledHeadDoesNotHoldUpItsRestart() throws IOException {
        String url = "s3://bucket/killed";
        try (Run job = on("head").startShell("exec muster run -n 1 --snapshot-dir " + url + STORE + "sh rank")) {
            job.awaitLines(1);
            shell("muster checkpoint $(cat job)").success();
            job.signal("KILL");
            assertThat(job.finish().status()).isEqualTo(137);
        }
        Files.createFile(folder.resolve("end"));
        assertRestarted(shell("muster restart" + STORE + url), 1, "1 of 0 on head");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "run --snapshot-dir s3://bucket/x true | sstore_s3_endpoint is not set",
                "run $S --snapshot-dir s3://bucket/x --mca sstore stage true | choose s3 with --mca sstore",
                "run $S --snapshot-dir snaps --mca sstore s3 true | choose central or stage",
                "run $S --snapshot-dir s3://nosuch/x --mca sstore_s3_credentials $PWD/wrong true | (403)",
                "run $S --snapshot-dir s3://bucket/x -H node1 --mca sstore_s3_credentials /mnt/keys true | missing on node1",
                "restart $S s3://bucket/empty | holds no snapshot",
                "snapshots $S s3://nosuch/x | NoSuchBucket",
                "snapshots --mca sstore_s3_endpoint http://node5:1 s3://bucket/x | http://node5:1 does not answer"
            })
    void refusesWithTheCauseAndNoKey(String command, String message) throws IOException {
        Files.writeString(folder.resolve("wrong"), keys(SECRET + "2"));
        Run.Result result = on("head")
                .env("S", STORE)
                .shell("trap 'rm /mnt/keys' EXIT; cp " + shared + "/keys /mnt; muster " + command);
        assertThat(result.failure(125)).contains(message).doesNotContain(ACCESS_KEY, SECRET);
    }
}
