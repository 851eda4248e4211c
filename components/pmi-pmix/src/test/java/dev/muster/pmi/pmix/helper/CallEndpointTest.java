package dev.muster.pmi.pmix.helper;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.core.Bytes;
import dev.muster.core.Ranges;
import dev.muster.core.Refusal;
import dev.muster.pmi.OtherJobs;
import dev.muster.pmi.PmiHost;
import dev.muster.posix.io.EpollLoop;
import dev.muster.testkit.TestPmiHost;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

class CallEndpointTest {
    /** Stands for the daemon. */
    public interface Service {
        PmiHost host();

        Path resolve(Path folder, String name);

        void find(Ranges ranks, Consumer<Optional<Bytes>> reply);

        void refuse(Refusal reason);
    }

    /** Has what cannot pass. */
    public interface Unfit {
        void take(Set<String> names);

        void give(Consumer<Object> reply);

        int count();
    }

    private final List<Consumer<Optional<Bytes>>> replies = new ArrayList<>();
    private final TestPmiHost host = TestPmiHost.of(new EpollLoop(), TestPmiHost.job(0, 1, 1), Path.of("/nowhere"))
            .get(1);
    private final CallEndpoint daemon = new CallEndpoint(call -> this.helper.serve(call));
    private final CallEndpoint helper = new CallEndpoint(daemon::serve);
    private final Service service = helper.otherRoot(Service.class);

    CallEndpointTest() {
        daemon.offerRoot(Service.class, new Service() {
            @Override
            public PmiHost host() {
                return host;
            }

            @Override
            public Path resolve(Path folder, String name) {
                return folder.resolve(name);
            }

            @Override
            public void find(Ranges ranks, Consumer<Optional<Bytes>> reply) {
                replies.add(reply);
            }

            @Override
            public void refuse(Refusal reason) {
                throw reason;
            }
        });
    }

    /** Collects the methods that cannot be forwarded, of a type and of all that can be reached through it. */
    private static void check(Type type, boolean inDaemon, Set<List<Object>> seen, List<String> unfit) {
        if (!seen.add(List.of(type, inDaemon))) {
            return;
        }
        for (Method method : CallTypes.classOf(type).getMethods()) {
            boolean staysInDaemon =
                    type.equals(HelperSide.class) && method.getName().equals("adopt");
            if (Modifier.isStatic(method.getModifiers())
                    || staysInDaemon
                    || (method.isDefault() && CallTypes.isCallback(type))) {
                continue;
            }
            try {
                for (Type parameter : CallTypes.parameters(type, method)) {
                    checkValue(parameter, !inDaemon, seen, unfit);
                }
                if (method.getReturnType() != void.class && !inDaemon) {
                    unfit.add(method.getName() + ": the daemon cannot wait for a result");
                } else if (method.getReturnType() != void.class) {
                    checkValue(method.getGenericReturnType(), inDaemon, seen, unfit);
                }
            } catch (RuntimeException e) {
                unfit.add(method.getName() + ": " + e.getMessage());
            }
        }
    }

    private static void checkValue(Type type, boolean fromDaemon, Set<List<Object>> seen, List<String> unfit) {
        if (CallTypes.isReference(type)) {
            check(type, fromDaemon, seen, unfit);
        } else {
            var _ = CallTypes.writerOf(type);
        }
    }

    @Test
    void everyMethodOfTheHostTheOtherJobsAndTheSessionCanBeForwarded() {
        Set<List<Object>> seen = new HashSet<>();
        List<String> unfit = new ArrayList<>();
        check(DaemonSide.class, true, seen, unfit);
        check(HelperSide.class, false, seen, unfit);
        assertThat(unfit).isEmpty();
        assertThat(seen).contains(List.of(PmiHost.class, true), List.of(OtherJobs.class, true));
    }

    @Test
    void thatCheckFindsWhatCannot() {
        List<String> unfit = new ArrayList<>();
        check(Unfit.class, false, new HashSet<>(), unfit);
        assertThat(unfit).map(line -> line.split(":", 2)[0]).containsExactlyInAnyOrder("take", "accept", "count");
    }

    @Test
    void carriesArgumentsResultsAndRefusals() {
        assertThat(service.resolve(Path.of("/a"), "b")).isEqualTo(Path.of("/a/b"));
        Refusal reason = new Refusal("two\nlines", "A remedy.");
        assertThatThrownBy(() -> service.refuse(reason))
                .isInstanceOf(Refusal.class)
                .hasMessage(reason.getMessage());
        PmiHost forwarded = service.host();
        assertThat(forwarded.namespace().nodes()).isEqualTo(host.namespace().nodes());
        assertThat(forwarded.namespace()).isSameAs(forwarded.namespace());
        forwarded.abort(2, 7, "why");
        assertThat(host.events()).singleElement().asString().contains("abort", "7", "why");
    }

    @Test
    void aCallbackCanBeCalledLaterAndOften() {
        List<Optional<Bytes>> heard = new ArrayList<>();
        service.find(Ranges.of(1), heard::add);
        replies.getFirst().accept(Optional.empty());
        replies.getFirst().accept(Optional.of(Bytes.utf8("x")));
        assertThat(heard).containsExactly(Optional.empty(), Optional.of(Bytes.utf8("x")));
    }

    @Test
    void callbacksThatTheOtherEndHasDroppedAreForgotten() throws InterruptedException {
        for (int i = 0; i < 100; i++) {
            service.find(Ranges.of(i), _ -> {});
        }
        Consumer<Optional<Bytes>> kept = replies.getLast();
        replies.clear();
        for (int tries = 0; tries < 500 && helper.countOffered() > 1; tries++) {
            System.gc();
            Thread.sleep(10);
            kept.accept(Optional.empty());
        }
        assertThat(helper.countOffered()).isEqualTo(1);
        kept.accept(Optional.empty());
    }

    @Test
    void aJobThatHasEndedCanReadButNotAct() {
        PmiHost forwarded = service.host();
        daemon.takeOnlyCallbacks();
        forwarded.abort(2, 7, "late");
        assertThat(forwarded.node()).isEqualTo(1);
        assertThat(host.events()).isEmpty();
    }
}
