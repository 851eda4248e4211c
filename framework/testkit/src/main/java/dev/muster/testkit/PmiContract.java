package dev.muster.testkit;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.Bytes;
import dev.muster.core.Environment;
import dev.muster.core.Namespace;
import dev.muster.core.Node;
import dev.muster.core.Ranges;
import dev.muster.pmi.Pmi;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What every pmi component does. One that is spoken on {@code PMI_FD} extends {@link PmiSocketContract}. */
public abstract class PmiContract {
    private final List<TestPmiHost> hosts = new ArrayList<>();
    private @Nullable Path folder;

    protected abstract Pmi component();

    /** Returns the surroundings of a daemon. All of a test's nodes share one loop. */
    protected abstract Node node(int index);

    /** Opens a session on each node of the job. They are closed after the test. */
    protected final List<TestPmiHost> open(Namespace job) {
        List<TestPmiHost> opened = TestPmiHost.of(node(0).loop(), job, folder());
        opened.forEach(host -> host.open(component(), node(host.node())));
        hosts.addAll(opened);
        return opened;
    }

    /** Holds all that the sessions make. */
    protected final Path folder() {
        return requireNonNull(folder);
    }

    @BeforeEach
    protected final void useFolder(@TempDir Path empty) {
        folder = empty;
    }

    @AfterEach
    protected final void closeSessions() {
        hosts.forEach(host -> host.session().close());
        hosts.clear();
    }

    @Test
    public void addsVariablesAndKeepsThoseOfTheUser() {
        Environment environment = new Environment().set("HOME", "/home/ada");
        open(TestPmiHost.job(0, 1)).get(1).session().prepare(1, environment);
        assertThat(environment.names()).hasSizeGreaterThan(1);
        assertThat(environment.text("HOME")).contains("/home/ada");
    }

    @Test
    public void aJobThatNeverSpeaksLeavesNoTrace() {
        TestPmiHost host = open(TestPmiHost.job(0, 0)).getFirst();
        host.session().prepare(0, new Environment());
        host.session().prepare(1, new Environment());
        closeSessions();
        assertThat(host.events()).isEmpty();
        assertThat(host.filesToRemove()).isEmpty();
        assertThat(folder()).isEmptyDirectory();
    }

    @Test
    public void leavesTheSocketOfAnotherProtocolAlone() {
        TestPmiHost host = open(TestPmiHost.job(0)).getFirst();
        TestConduit socket = new TestConduit(node(0).loop());
        for (String greeting : List.of("", "hello", "cmd=init pmi_version=99 pmi_subversion=1")) {
            assertThat(host.session().adopt(0, greeting, socket)).as(greeting).isFalse();
        }
        assertThat(socket.takeWritten()).isEqualTo(Bytes.EMPTY);
        assertThat(host.events()).isEmpty();
    }

    @Test
    public void lossesAloneFailNothingAndMakeNothing() {
        TestPmiHost host = open(TestPmiHost.job(0, 0, 1)).getFirst();
        host.session().lost(Ranges.of(1, 2), "killed by the test");
        host.session().prepare(0, new Environment());
        host.session().lost(Ranges.of(2), "told twice");
        closeSessions();
        assertThat(host.events()).isEmpty();
        assertThat(folder()).isEmptyDirectory();
    }
}
