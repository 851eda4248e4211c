package dev.muster.pmi.pmix.relay;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.Bytes;
import dev.muster.pmi.pmix.abi.Proc;
import java.util.HexFormat;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GroupTranslatorTest {
    private static final String HANDSHAKE = "0000000000000007";
    private static final String NAME = "02046700";
    /** Ranks 0 and 200 of the job "j". */
    private static final String MEMBERS = "0202" + "04" + "046a0000" + "046a00c801";

    private static final String NO_INFOS = "0200";
    private static final String CONSTRUCT = "0218" + NAME + MEMBERS + NO_INFOS;

    private static String message(int tag, String body) {
        return "00000001%08x%08x00000000%s".formatted(tag, body.length() / 2, body);
    }

    private static String spelled(String items) {
        return items.replace("members", MEMBERS).replace("id", "028501").replace(" ", "");
    }

    /** Feeds the bytes in pieces of that size. */
    private static String through(UnaryOperator<Bytes> direction, String hex, int piece) {
        Bytes all = Bytes.wrap(HexFormat.of().parseHex(hex));
        StringBuilder out = new StringBuilder();
        for (int at = 0; at < all.length(); at += piece) {
            out.append(HexFormat.of()
                    .formatHex(direction
                            .apply(all.slice(at, Math.min(all.length(), at + piece)))
                            .toArray()));
        }
        return out.toString();
    }

    @ParameterizedTest
    @CsvSource({
        "5.0.8, OpenPMIx 4.2.2 (x), 0200 id, 0200 members id",
        "5.0.8, 4.2.2, 0231 id, 0231",
        "4.2.9, 5.0.8, 0200 members id 0203, 0200 members id 0203",
        "5.0.8, 6.1.0, 0200 members 0201 id 0200, 0200 members id",
        "5.0.8, 6.0.0, 0200 members 0200, 0200 members",
        "4.2.3, 4.2.4, 0200 members id, 0200 id",
        "4.2.2, 6.1.0, 0200 members 0201 id 0200, 0200 id",
        "6.1.0, 5.0.8, 0200 members id, 0200 members 0201 id 0200",
        "6.1.0, 4.2.2, 0200 02ffffffffffffffffff, 0200 members 0200 0200"
    })
    void theReplyToAConstructHasTheClientsFormAndOthersPassUnchanged(
            String client, String server, String sent, String seen) {
        for (int piece : new int[] {1, 7, 1000}) {
            GroupTranslator translator = GroupTranslator.between(client, server).orElseThrow();
            String requests =
                    message(4, "") + message(5, CONSTRUCT) + message(6, "02") + message(7, "0203" + CONSTRUCT);
            assertThat(through(translator::fromClient, requests, piece)).isEqualTo(requests);
            String others = message(7, spelled(sent)) + message(4, "");
            assertThat(through(translator::fromServer, HANDSHAKE + others + message(5, spelled(sent)) + others, piece))
                    .isEqualTo(HANDSHAKE + others + message(5, spelled(seen)) + others);
        }
    }

    @ParameterizedTest
    @CsvSource({"5.0.8, 4.2.2, members, ''", "4.2.2, 6.1.0, '', members", "5.0.8, 6.1.0, members, members"})
    void aDestructNamesTheMembersIfTheServerExpectsThem(String client, String server, String sent, String seen) {
        GroupTranslator translator = GroupTranslator.between(client, server).orElseThrow();
        through(translator::fromClient, message(1, CONSTRUCT), 1000);
        assertThat(through(translator::fromClient, message(2, "021c" + NAME + spelled(sent) + NO_INFOS), 3))
                .isEqualTo(message(2, "021c" + NAME + spelled(seen) + NO_INFOS));
    }

    @ParameterizedTest
    @CsvSource({"4.2.2, mstr.timeout", "5.0.8, pmix.timeout"})
    void aTimeLimitIsHiddenFromAServerThatWouldFreeTheRequest(String server, String seen) {
        UnaryOperator<String> request = key -> message(
                1,
                "0218" + NAME + MEMBERS + "0201021a"
                        + HexFormat.of().formatHex(Bytes.utf8(key).toArray()) + "00");
        GroupTranslator translator = GroupTranslator.between("4.2.2", server).orElseThrow();
        assertThat(through(translator::fromClient, request.apply("pmix.timeout"), 5))
                .isEqualTo(request.apply(seen));
    }

    @Test
    void aRequestThatListsALostRankIsAnsweredOnceAndBetweenOtherMessages() {
        GroupTranslator translator = GroupTranslator.between("5.0.8", "5.0.8").orElseThrow();
        through(translator::fromClient, message(5, CONSTRUCT), 1000);
        through(translator::fromServer, HANDSHAKE, 1000);
        assertThat(translator.failWhatNeeds(new Proc("j", 1)).length()).isZero();
        assertThat(translator.failWhatNeeds(new Proc("k", 200)).length()).isZero();
        String other = message(4, "02000200");
        int cut = other.length() - 2;
        assertThat(through(translator::fromServer, other.substring(0, cut), 1)).isEqualTo(other.substring(0, cut));
        assertThat(translator.failWhatNeeds(new Proc("j", 200)).length()).isZero();
        assertThat(through(translator::fromServer, other.substring(cut) + message(5, spelled("0231 id")) + other, 3))
                .isEqualTo(
                        other.substring(cut) + "00000000" + message(5, "0231").substring(8) + other);
    }

    @Test
    void aConstructThatIsCutShortIsLeftToTheServer() {
        for (int length = 4; length < CONSTRUCT.length(); length += 2) {
            String request = message(1, CONSTRUCT.substring(0, length));
            assertThat(through(GroupTranslator.between("5.0.8", "4.2.2").orElseThrow()::fromClient, request, 5))
                    .isEqualTo(request);
        }
    }

    @ParameterizedTest
    @CsvSource({"3.2.3, 5.0.8", "'', 5.0.8", "5.0.8, ''"})
    void otherPairsAreLeftAlone(String client, String server) {
        assertThat(GroupTranslator.between(client, server)).isEmpty();
    }
}
