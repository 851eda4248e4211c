package dev.muster.ras.slurm;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class JobRecordTest {
    private static JobRecord job(String fields) {
        return JobRecord.find("JobId=7 " + fields, "7").orElseThrow();
    }

    @ParameterizedTest
    @CsvSource({"00:00:17,00:01:00,43", "1-00:00:00,7-00:00:01,518401", "00:01:09,00:01:00,-9"})
    void theTimeLeftIsTheLimitLessTheRunTime(String run, String limit, long seconds) {
        assertThat(job("RunTime=" + run + " TimeLimit=" + limit).timeLeft()).contains(Duration.ofSeconds(seconds));
    }

    @Test
    void aJobMayHaveNoLimit() {
        assertThat(job("RunTime=00:00:01 TimeLimit=UNLIMITED TimeMin=N/A").timeLeft())
                .isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"", "JobId=7 RunTime=INVALID TimeLimit=00:01:00", "JobId=70 RunTime=00:00:01 TimeLimit=00:01:00"
            })
    void anAnswerThatSaysNothingIsNotTakenForNoLimit(String printed) {
        assertThat(JobRecord.find(printed, "7")).isEmpty();
    }

    @Test
    void aTaskOfAnArrayIsFoundAndNamedAlone() {
        JobRecord task = JobRecord.find("""
                        JobId=8 ArrayJobId=7 ArrayTaskId=1 RunTime=00:00:50 TimeLimit=00:01:00
                        JobId=7 ArrayJobId=7 ArrayTaskId=2 RunTime=00:00:10 TimeLimit=00:01:00
                        """, "7").orElseThrow();
        assertThat(task.timeLeft()).contains(Duration.ofSeconds(50));
        assertThat(task.name()).isEqualTo("7_2");
    }

    @Test
    void aHeterogeneousJobEndsWithItsFirstComponentToEnd() {
        JobRecord job = JobRecord.find("""
                        JobId=7 HetJobId=7 HetJobOffset=0 RunTime=00:00:10 TimeLimit=UNLIMITED
                        JobId=8 HetJobId=7 HetJobOffset=1 RunTime=00:00:10 TimeLimit=00:01:00
                        """, "7").orElseThrow();
        assertThat(job.timeLeft()).contains(Duration.ofSeconds(50));
        assertThat(job.name()).isEqualTo("7");
    }

    @Test
    void onlySomeJobsCanBeQueuedAgain() {
        String times = " RunTime=00:00:01 TimeLimit=00:01:00";
        assertThat(job("Requeue=1 BatchFlag=1" + times).whyNoRequeue()).isEmpty();
        assertThat(job("Requeue=0 BatchFlag=1" + times).whyNoRequeue().orElseThrow())
                .contains("sbatch --requeue");
        assertThat(job("Requeue=1 BatchFlag=0" + times).whyNoRequeue().orElseThrow())
                .contains("only a job of sbatch");
    }
}
