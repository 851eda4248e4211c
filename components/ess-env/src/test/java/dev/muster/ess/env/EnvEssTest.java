package dev.muster.ess.env;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.core.Node;
import dev.muster.core.Refusal;
import dev.muster.ess.Ess;
import dev.muster.ess.Membership;
import dev.muster.testkit.EssContract;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class EnvEssTest extends EssContract {
    private static final String JOB = "MUSTER_ESS_JOB=j MUSTER_ESS_SIZE=5 MUSTER_ESS_NODES=n[1-3] MUSTER_ESS_PPN=2"
            + " MUSTER_ESS_PORTS=20000 MUSTER_ESS_SECRET=0123456789abcdef MUSTER_ESS_RANK=1 ";

    @Override
    protected Ess component() {
        return new EnvEss();
    }

    @Override
    protected List<Node> ranks() {
        return IntStream.range(0, 5)
                .<Node>mapToObj(rank -> nodeWith(JOB + "MUSTER_ESS_RANK=" + rank))
                .toList();
    }

    private Membership open(String changes) {
        return component().open(nodeWith(JOB + changes));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            MUSTER_ESS_MAP_BY=slot                         | n1 n1 n2 n2 n3 | 20001
            MUSTER_ESS_MAP_BY=Node                         | n1 n2 n3 n1 n2 | 20000
            MUSTER_ESS_PPN=1,3,1                           | n1 n2 n2 n2 n3 | 20000
            MUSTER_ESS_PPN=1(x2),3 MUSTER_ESS_MAP_BY=node  | n1 n2 n3 n3 n3 | 20000
            MUSTER_ESS_PPN=8 MUSTER_ESS_PORTS=7000-7004    | n1 n1 n1 n1 n1 | 7001
            """)
    void worksOutTheMapAndItsPort(String changes, String hosts, String port) {
        Membership member = open(changes);
        assertThat(hostsOf(member)).isEqualTo(hosts);
        assertThat(hosts.split(" ", -1)).hasSameElementsAs(member.namespace().nodes());
        assertThat(member.settings()).containsEntry("oob_tcp_static_ports", port);
        assertThat(member.defaults()).isEqualTo(Map.of("grpcomm", "hier", "routed", "direct"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "JOB=",
                "SIZE=",
                "SIZE=0",
                "SIZE=7",
                "SIZE=five",
                "RANK=",
                "RANK=5",
                "RANK=-1",
                "NODES=",
                "NODES=a,b,a",
                "NODES=n[1-",
                "PPN=",
                "PPN=2,2",
                "PPN=2,0,3",
                "PPN=2(x2000000000)",
                "MAP_BY=core",
                "PORTS=",
                "PORTS=65535",
                "PORTS=9000-9000",
                "PORTS=9-1",
                "SECRET=",
                "SECRET=short",
                "SECRET_FILE=also"
            })
    void refusesByName(String change) {
        assertThatThrownBy(() -> open("MUSTER_ESS_" + change))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining("MUSTER_ESS_" + change.substring(0, change.indexOf('=')));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"JOB=k", "SIZE=6", "NODES=n3,n2,n1", "MAP_BY=node", "PORTS=20001", "SECRET=fedcba9876543210"})
    void ranksThatDisagreeHaveDifferentKeys(String change) {
        assertThat(open("MUSTER_ESS_" + change).key()).isNotEqualTo(open("").key());
    }

    @Test
    void takesAPrivateFileAsSaved(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(folder.resolve("secret"), "0123456789abcdef\r\n\r\n");
        String changes = "MUSTER_ESS_SECRET= MUSTER_ESS_SECRET_FILE=" + file;
        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-r-----"));
        assertThatThrownBy(() -> open(changes)).hasMessageContaining("chmod 600");
        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-------"));
        assertThat(open(changes).key()).isEqualTo(open("").key());
    }

    @Test
    void theIndexOfAKubernetesJobIsTheRankUnlessALauncherRanInside() {
        String pod = "MUSTER_ESS_RANK= JOB_COMPLETION_INDEX=3 ";
        assertThat(component().declines(nodeWith(JOB + pod))).isEmpty();
        assertThat(open(pod).rank()).isEqualTo(3);
        assertThat(component().declines(nodeWith(JOB + pod + "MUSTER_RANK=0"))).isPresent();
        assertThat(component().declines(nodeWith(pod))).isPresent();
    }
}
