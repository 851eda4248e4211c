package dev.muster.itests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.itests.support.Cluster;
import dev.muster.itests.support.Run;
import dev.muster.itests.support.Site;
import dev.muster.itests.support.SlurmCluster;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** A rank starts as the caller's own child would. */
class ProcessStateTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({"LOCAL,C", "LOCAL,C.UTF-8", "REMOTE,C"})
    void argumentsAndVariablesArriveByteForByte(Site site, String locale) {
        assertThat(site.muster(folder).env("LC_ALL", locale).shell("""
                echo expanded >file
                export ODD=$'a\\377\\n=b' EMPTY=
                set -- sh -c 'printf "<%s>" "$@" "$ODD" "${EMPTY-unset}" "$GIVEN" "$LC_ALL"' sh \\
                  '' ' ' '"a"' "'" '$HOME' $'a\\nb' a=b @file @@file '*' '\\' -n --help $'\\377\\376' $'\\303\\251' ''
                GIVEN=$'\\375 "' "$@" >alone
                $RUN -n 1 -x GIVEN=$'\\375 "' "$@" | cmp - alone && echo same""").success())
                .isEqualTo("same\n");
    }

    @ParameterizedTest
    @EnumSource
    void theEnvironmentIsTheCallersWhateverItMeansToBashOrJava(Site site) {
        assertThat(site.muster(folder).shell("""
                set -- env PS1=a PS2=b PS4=c IFS=x OLDPWD=/none a.b=1 SHELLOPTS=errexit:nounset BASHOPTS=extglob OPTIND=4 \\
                  RANDOM=3 LINES=4 BASH_ENV=/none CDPATH=/ JAVA_TOOL_OPTIONS=-Xbad JDK_JAVA_OPTIONS=-Xbad \\
                  _JAVA_OPTIONS=-Xbad CLASSPATH=/none
                comm -23 <("$@" env | grep -v '^_=' | sort) <("$@" $RUN -n 1 env | tee seen | sort)
                grep -E '^(MUSTER_HIDDEN|muster_|LC_ALL|_JAVA_SR)' seen; true""").success()).isEmpty();
    }

    @ParameterizedTest
    @EnumSource
    void exportedFunctionsReachTheRanksAndNotMuster(Site site) {
        assertThat(site.muster(folder).shell("""
                read() { echo "my read $1"; }; export -f read
                $RUN -n 1 bash -c 'read this'""").success()).isEqualTo("my read this\n");
    }

    @Test
    void variablesThatDescribeAHostStayThere() {
        assertThat(Cluster.head()
                        .env("DISPLAY", ":7")
                        .shell(
                                "muster run -H head,node1 -l sh -c 'echo ${DISPLAY-none}'; muster run -H node1 -x DISPLAY printenv DISPLAY")
                        .successLines())
                .containsExactlyInAnyOrder("[0] :7", "[1] none", ":7");
    }

    @ParameterizedTest
    @EnumSource
    void namesOfFoldersAndProgramsNeedNotBeText(Site site) {
        assertThat(site.muster(folder).shell("""
                odd=$'a \\377'; mkdir "$odd"; cd "$odd"
                echo 'basename "$(pwd -P)"' >"$odd"; chmod +x "$odd"
                { $RUN -n 1 "./$odd" : -n 1 --wdir "../$odd" "$odd"; } | tr '\\377' X""").success()).isEqualTo("a X\na X\n");
    }

    @ParameterizedTest
    @EnumSource
    void ranksGetDefaultSignalsAndNoStrayDescriptor(Site site) {
        assertThat(site.muster(folder).shell("""
                env --block-signal --ignore-signal $RUN -n 1 grep -E '^Sig(Blk|Ign)' /proc/self/status \\
                  : -n 1 sh -c 'ls -m /proc/$$/fd; true' 7</dev/null""").successLines())
                .containsExactlyInAnyOrder("SigBlk:\t0000000000000000", "SigIgn:\t0000000000000000", "0, 1, 2, 3, 41");
    }

    @ParameterizedTest
    @EnumSource
    void userSignalsAreForwardedEvenIfTheCallerBlockedThem(Site site) {
        try (Run run = site.muster(folder).startShell("""
                exec env --block-signal $RUN -n 2 bash -c \\
                  'trap "echo one" USR1; trap "echo two; exit" USR2; echo up; while :; do sleep 0.05; done'""")) {
            run.awaitLines(2);
            run.signal("USR1");
            run.awaitLines(4);
            run.signal("USR2");
            assertThat(run.finish().success()).isEqualTo("up\nup\none\none\ntwo\ntwo\n");
        }
    }

    @ParameterizedTest
    @EnumSource
    void jobUnderNohupOutlivesAHangup(Site site) {
        try (Run run = site.muster(folder).startShell("""
                exec nohup $RUN -n 2 bash -c 'trap "echo alive; exit" USR2; echo up; while :; do sleep 0.05; done'""")) {
            run.awaitLines(2);
            run.signal("HUP");
            run.signal("USR2");
            assertThat(run.finish().success()).isEqualTo("up\nup\nalive\nalive\n");
        }
    }

    @ParameterizedTest
    @EnumSource
    void ranksGetTheUsersUmaskAndLimits(Site site) {
        assertThat(site.muster(folder).shell("""
                umask 027; ulimit -S -n 777 -s 4000 -c 0 -f 100000
                $RUN -n 1 bash -c 'umask; for limit in n s c f; do ulimit -S$limit; done'""").successLines()).containsExactly("0027", "777", "4000", "0", "100000");
    }

    @ParameterizedTest
    @CsvSource({"LOCAL,''", "REMOTE,--oversubscribe"})
    void aLowSoftLimitOnDescriptorsIsRaisedForMusterAlone(Site site, String option) {
        assertThat(site.muster(folder)
                        .shell("ulimit -Sn 32; $RUN " + option + " -n 100 sh -c 'ulimit -Sn'")
                        .successLines())
                .hasSize(100)
                .containsOnly("32");
    }

    @ParameterizedTest
    @CsvSource({"LOCAL,200", "LOCAL,20", "REMOTE,64", "REMOTE,20"})
    void aLowHardLimitIsRefusedBeforeAnyRankStarts(Site site, int limit) {
        SlurmCluster.assumeNotSites("srun does not pass hard limits on");
        assertThat(site.muster(folder)
                        .shell("ulimit -n " + limit + "; $RUN --oversubscribe -n 100 touch started")
                        .failure(125))
                .containsPattern("needs at least \\d+ file descriptors here, and the hard limit is " + limit);
        assertThat(folder.resolve("started")).doesNotExist();
    }

    @ParameterizedTest
    @EnumSource
    void aRunInsideARankIsAJobOfItsOwn(Site site) {
        assertThat(site.muster(folder).shell("""
                $RUN -n 2 sh -c 'OUTER=$MUSTER_JOB muster run -n 1 sh -c \\
                  "[ \\$OUTER != \\$MUSTER_JOB ] && echo \\$MUSTER_RANK \\$PMI_SIZE \\$OMPI_COMM_WORLD_SIZE"'""").success()).isEqualTo("0 1 1\n0 1 1\n");
    }
}
