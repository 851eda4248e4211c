package dev.muster.pmi.pmix.server;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.Namespace;
import dev.muster.pmi.pmix.abi.PmixVersion;
import dev.muster.pmi.pmix.loader.LibraryCandidates;
import dev.muster.pmi.pmix.loader.LibraryChoice;
import dev.muster.posix.io.EpollLoop;
import dev.muster.testkit.TestNode;
import dev.muster.testkit.TestPmiHost;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class LocalJobsTest {
    private final EpollLoop loop = new EpollLoop();
    private final List<String> events = new ArrayList<>();
    private final List<LocalJobs> joined = new ArrayList<>();
    private final List<TestPmiHost> hosts = new ArrayList<>();

    private final List<LibraryChoice> choices = new ArrayList<>();

    @AfterEach
    void leave() {
        joined.forEach(LocalJobs::leave);
    }

    private LocalJobs join(String name, String library, boolean isolated) {
        Namespace model = TestPmiHost.job(0);
        Namespace job = new Namespace(name, model.nodes(), model.map(), model.programSizes(), 1);
        hosts.addAll(TestPmiHost.of(loop, job, Path.of("/nowhere")));
        TestNode node = new TestNode(0, loop)
                .withParameter("pmi_pmix_library", library)
                .withParameter("pmi_pmix_isolate", Boolean.toString(isolated));
        choices.add(new LibraryChoice(node, hosts.getLast()));
        LocalJobs member = new LocalJobs(node, hosts.getLast(), choices.getLast());
        member.join(() -> events.add("start " + name));
        joined.add(member);
        return member;
    }

    @Test
    void aJobThatIsMetIsStartedFirstIfItHasRanksHere() {
        LocalJobs own = join("a", "one.so", true);
        join("b", "one.so", true);
        own.start("b", () -> events.add("met b"));
        own.start("far", () -> events.add("met far"));
        assertThat(events).containsExactly("start b", "met b", "met far");
    }

    private static LibraryCandidates ranksOwn(String file) {
        return new LibraryCandidates(List.of(file), false, PmixVersion.OLDEST, List.of(), List.of(), List.of(), "");
    }

    @Test
    void aJobWhoseRanksHaveNotConnectedTakesTheLibraryOfTheOneThatMeetsIt() {
        LocalJobs own = join("a", "libpmix.so.2", true);
        join("b", "libpmix.so.2", true);
        choices.getFirst().adopt(ranksOwn("/a/libpmix.so.2"));
        own.start("b", () -> events.add("met b"));
        assertThat(events).containsExactly("start b", "met b");
        assertThat(choices.getLast().made()).map(LibraryCandidates::first).contains("/a/libpmix.so.2");
    }

    @Test
    void insideTheDaemonJobsMeetWhateverLibrariesTheirRanksHave() {
        LocalJobs own = join("a", "libpmix.so.2", false);
        join("b", "libpmix.so.2", false);
        choices.getFirst().adopt(ranksOwn("/a/libpmix.so.2"));
        choices.getLast().adopt(ranksOwn("/b/libpmix.so.2"));
        own.start("b", () -> events.add("met b"));
        assertThat(events).containsExactly("start b", "met b");
    }

    @Test
    void jobsOfOneNodeCannotMeetThroughTwoServers() {
        LocalJobs own = join("a", "one.so", true);
        join("b", "two.so", true);
        join("c", "one.so", false);
        own.start("b", () -> events.add("met"));
        own.start("c", () -> events.add("met"));
        assertThat(hosts.getFirst().events())
                .satisfiesExactly(
                        first -> assertThat(first).contains("one.so", "two.so"),
                        second -> assertThat(second).contains("inside the daemon"));
        assertThat(events).isEmpty();
    }
}
