package dev.muster.pmi.pmix.loader;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.muster.posix.process.ThisProcess;
import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class RankProcessTest {
    private final String job = UUID.randomUUID().toString();
    private final List<Process> started = new ArrayList<>();

    @AfterEach
    void end() {
        started.forEach(Process::destroyForcibly);
    }

    private void startRank(int rank, String... wrapper) throws IOException {
        List<String> command = new ArrayList<>(List.of(wrapper));
        command.addAll(List.of("/bin/sh", "-c", "echo; read line"));
        ProcessBuilder builder = new ProcessBuilder(command).directory(new File("/"));
        builder.environment().put("PMIX_NAMESPACE", job);
        builder.environment().put("PMIX_RANK", Integer.toString(rank));
        started.add(builder.start());
        assertThat(started.getLast().getInputStream().read()).isEqualTo('\n');
    }

    @Test
    void aRankIsFoundByItsJobAndNumber() throws IOException {
        startRank(12);
        assertThat(RankProcess.find(job, 12)).map(RankProcess::directory).contains("/");
        assertThat(RankProcess.find(job, 1)).isEmpty();
    }

    @Test
    void anotherUsersProcessIsNoRank() throws IOException {
        assumeTrue(ThisProcess.user() == 0, "needs root");
        startRank(0, "setpriv", "--reuid=65534", "--regid=65534", "--clear-groups");
        assertThat(RankProcess.find(job, 0)).isEmpty();
    }
}
