package dev.muster.oob.tcp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.core.Bytes;
import dev.muster.core.Refusal;
import dev.muster.testkit.TestNode;
import dev.muster.testkit.VirtualLoop;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Works on a made-up list of interfaces, and opens no socket. */
class AddressesTest {
    private static final List<LocalAddress> HOST = List.of(
            local("lo", "127.0.0.1", 8),
            local("eth0", "10.1.2.3", 16),
            local("eth0", "fe80::1", 64),
            local("ib0", "fd00::2", 64),
            local("docker0", "172.17.0.1", 16));

    private static LocalAddress local(String name, String address, int prefixBits) {
        return new LocalAddress(name, InetAddress.ofLiteral(address), prefixBits);
    }

    private static Set<InetAddress> choose(String include, String exclude) {
        return LocalAddress.choose(
                HOST,
                new TestNode(1, new VirtualLoop())
                        .withParameter("oob_tcp_if_include", include)
                        .withParameter("oob_tcp_if_exclude", exclude));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ''               | ''                | 10.1.2.3 fd00::2 172.17.0.1
            ''               | docker0           | 10.1.2.3 fd00::2
            ''               | eth0,ib0,docker0  | 127.0.0.1
            ' ETH0 , lo,'    | ''                | 127.0.0.1 10.1.2.3
            172.16.0.0/12    | ''                | 172.17.0.1
            fd00::/8         | ''                | fd00::2
            10.1.2.3,eth0:1  | ''                | 10.1.2.3
            0.0.0.0/0        | lo,172.17.0.0/16  | 10.1.2.3
            """)
    void choosesByNameAndSubnet(String include, String exclude, String expected) {
        assertThat(choose(include, exclude))
                .containsExactlyElementsOf(Stream.of(expected.split(" "))
                        .map(InetAddress::ofLiteral)
                        .toList());
    }

    @Test
    void listsTheInterfacesWhenNothingMatches() {
        assertThatThrownBy(() -> choose("eth9,172.18.0.0/15", ""))
                .isInstanceOf(Refusal.class)
                .hasMessageContainingAll("node1", "oob_tcp_if_include 'eth9,172.18.0.0/15'", "eth0 10.1.2.3/16");
    }

    @ParameterizedTest
    @ValueSource(strings = {"10.0.0.0/33", "10.0.0.0/", "10.1/16", "host.example/8", "10.0.0.0/-1"})
    void refusesABadSubnet(String text) {
        assertThatThrownBy(() -> choose(text, "")).isInstanceOf(Refusal.class).hasMessageContaining("cannot be");
    }

    @ParameterizedTest
    @ValueSource(strings = {"0", "-5", "5-", "9-8", "1-65536", "1-2-3", "many"})
    void refusesABadPortRange(String text) {
        assertThatThrownBy(() -> TcpOob.PORTS.parse(text, "the test")).isInstanceOf(Refusal.class);
    }

    @Test
    void readsPortRanges() {
        assertThat(PortRange.parse(" 50000 - 50100 ")).isEqualTo(new PortRange(50_000, 50_100));
        assertThat(PortRange.parse("Any")).isEqualTo(PortRange.ANY);
    }

    @Test
    void aContactHoldsBothFamiliesAndNoNames() {
        List<InetSocketAddress> endpoints = HOST.stream()
                .map(local -> new InetSocketAddress(local.address(), 7))
                .toList();
        assertThat(Contact.parse(Contact.of(endpoints))).isEqualTo(endpoints);
        for (String bad : List.of("", "localhost:7", "10.0.0.1", "10.0.0.1:70000")) {
            assertThatThrownBy(() -> Contact.parse(Bytes.utf8(bad))).isInstanceOf(Refusal.class);
        }
    }
}
