package dev.muster.itests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.itests.support.Cluster;
import dev.muster.itests.support.Muster;
import dev.muster.itests.support.Run;
import java.io.File;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** One clear message with a remedy, the right status, and nothing left. */
class BadInputTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            rnu true                                    | 125 | no command 'rnu'            | Did you mean run?
            run                                         | 125 | no program                  | muster run -n 4 hostname
            run true :                                  | 125 | ':' has no program          | put -- before
            run --tag-ouput true                        | 125 | no option '--tag-ouput'     | Did you mean --tag-output?
            run -n                                      | 125 | -n must be followed by N    | --help
            run --oversubscribe=2 true                  | 125 | takes no value              | --help
            run -n 0 true                               | 125 | -n cannot be '0'            | whole number from 1
            run --timeout 1d true                       | 125 | --timeout cannot be '1d'    | number of seconds
            run -n 2 --stdin 2 true                     | 125 | names rank 2                | 'all' or 'none'
            run --mca grpcomm tere true                 | 125 | no component 'tere'         | Did you mean tree?
            run --mca routed_tree_radx 2 true           | 125 | no parameter                | routed_tree_radix?
            run --mca routed_tree_radix many true       | 125 | cannot be 'many'            | whole number
            run --mca routed_tree_radix=2 true          | 125 | takes two arguments         | NAME VALUE
            run --tune none.conf true                   | 125 | none.conf                   | Check the path
            run --hostfile none.txt true                | 125 | none.txt                    | Check the path
            run -H localhost:2 -n 3 true                | 125 | too few slots               | --oversubscribe
            run -n 3 no-such-program                    | 127 | ranks 0-2 on                | Check the name
            run -n 1 ./plain                            | 126 | Permission denied           | chmod +x
            run -n 1 ./crlf                             | 126 | interpreter                 | carriage return
            run -n 1 /tmp                               | 126 | cannot be executed          | must be a file
            run -n 1 --wdir nowhere true                | 125 | nowhere is missing          | --wdir
            run -H far --mca plm_rsh_agent no-ssh true  | 125 | no program 'no-ssh'         | plm_ssh_agent
            info grpcom                                 | 125 | no framework 'grpcom'       | Did you mean grpcomm?
            """)
    void isRefused(String arguments, int status, String cause, String remedy) {
        Muster muster = Muster.local().in(folder).env("TMPDIR", folder);
        muster.shell("touch plain; printf '#!/bin/sh\\r\\ntrue\\r\\n' >crlf; chmod +x crlf")
                .success();
        try (Run run = muster.start(arguments.split(" ", -1))) {
            Run.Result result = run.finish();
            assertThat(result.failure(status)).containsOnlyOnce(cause).contains(remedy);
            assertThat(result.out()).isEmpty();
            assertThat(folder.toFile().list()).containsExactlyInAnyOrder("plain", "crlf");
            assertThat(new File("/dev/shm").list()).noneMatch(name -> name.matches("muster-.*-" + run.pid() + "-.*"));
        }
    }

    @Test
    void aCurrentFolderThatWasRemovedIsNamed() {
        Run.Result result =
                Muster.local().in(folder).shell("mkdir gone; cd gone; rmdir ../gone; mkdir $PWD; muster run true");
        assertThat(result.status()).isEqualTo(125);
        assertThat(result.err())
                .endsWith(
                        "muster: the current folder has been removed, and Java cannot start there: cd to one that exists\n");
    }

    @Test
    void aProgramThatOtherHostsLackIsNotFound() {
        Run.Result result = Cluster.head().shell("cp /bin/sleep /mnt/here; muster run -H head,node1 /mnt/here 600");
        assertThat(result.failure(127))
                .contains("rank 1 on node1 could not start: the program '/mnt/here' was not found");
        Cluster.awaitNothingLeft("head", "node1");
    }

    @Test
    void aHostThatRefusesSshIsNamedWithTheCommandAndItsError() {
        Run.Result result =
                Cluster.head().in(folder).run("run", "-H", "node1,stranger@node2,stranger@node3", "touch", "ran");
        assertThat(result.failure(125))
                .containsOnlyOnce("node[2-3]: cannot start a daemon")
                .contains("The command was: ssh ", "Permission denied", "without a prompt");
        assertThat(folder).isEmptyDirectory();
        Cluster.awaitNothingLeft("head", "node1", "node2");
    }
}
