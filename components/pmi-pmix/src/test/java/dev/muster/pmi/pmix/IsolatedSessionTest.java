package dev.muster.pmi.pmix;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.Bytes;
import dev.muster.core.Environment;
import dev.muster.core.Node;
import dev.muster.pmi.Pmi;
import dev.muster.pmi.PmiSession;
import dev.muster.pmi.pmix.server.Modex;
import dev.muster.posix.io.EpollLoop;
import dev.muster.testkit.PmiContract;
import dev.muster.testkit.TestNode;
import dev.muster.testkit.TestPmiHost;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class IsolatedSessionTest extends PmiContract {
    private final EpollLoop loop = new EpollLoop();

    @Override
    protected Pmi component() {
        return new Pmix();
    }

    @Override
    protected Node node(int index) {
        return new TestNode(index, loop).withFacility(loop).withParameter("pmi_pmix_isolate", "true");
    }

    /** No PMIx client speaks on the socket that {@code adopt} offers. */
    @Test
    void forwardsEveryMethodOfASession() throws NoSuchMethodException {
        for (Method method : PmiSession.class.getMethods()) {
            Class<?> serving = method.getName().equals("adopt") ? PmixSession.class : IsolatedSession.class;
            assertThat(serving.getMethod(method.getName(), method.getParameterTypes())
                            .getDeclaringClass())
                    .as("the class that has %s", method.getName())
                    .isEqualTo(method.getName().equals("adopt") ? PmiSession.class : IsolatedSession.class);
        }
    }

    @Test
    void aQuestionThatWaitsForTheChoiceOfALibraryIsAnsweredAtTheEnd() {
        PmiSession session = open(TestPmiHost.job(0)).getFirst().session();
        List<Bytes> replies = new ArrayList<>();
        session.answer(Bytes.EMPTY, replies::add);
        session.close();
        assertThat(replies).containsExactly(Modex.NOT_FOUND.encode());
    }

    /** This node has nothing that a helper could be started with. */
    @Test
    void tellsRanksWhereTheirServerIsWithoutStartingAHelper() {
        TestPmiHost host = open(TestPmiHost.job(0)).getFirst();
        Environment environment = new Environment();
        host.session().prepare(0, environment);
        assertThat(host.session()).isInstanceOf(IsolatedSession.class);
        assertThat(environment.text("PMIX_SERVER_URI4").orElseThrow()).contains("tcp4://127.0.0.1:");
        assertThat(host.events()).isEmpty();
    }
}
