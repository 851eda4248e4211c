package dev.muster.cli.dialect;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.core.Refusal;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What torchrun's lines mean in Muster's options. */
class TorchrunLinesTest {
    private static final String DIALECT = "--mca dialect torchrun ";

    @TempDir
    Path folder;

    private String translate(String variables, String line) {
        return new TypedLine(folder).variables(variables).translate(DIALECT + line);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            X=1                   | t.py                                   | --nnodes 1 --mca rmaps_base_local_first true --max-restarts 0 --ppn 1 --bind-to none --env-for torch
            X=1                   | --nproc_per_node=4 t.py                | --ppn 4 -x OMP_NUM_THREADS=1
            X=1                   | --nproc 2 --nproc-per 3 t.py           | --ppn 3
            X=1                   | --nproc-per-node cpu t.py              | --map-by cycle=hwthread
            CUDA_VISIBLE_DEVICES= | --nproc-per-node auto t.py             | --map-by cycle=hwthread
            X=1                   | --nproc-per-node gpu t.py              | --gpus-per-rank 1:peers-visible
            X=1                   | --nproc 2 --virtual-local-rank t.py    | --gpus-per-rank 1 --bind-to none
            X=1                   | --numa_binding node t.py               | --gpus-per-rank 1:peers-visible --bind-to numa
            PET_NNODES=2:4        | --max-r 5 t.py                         | --nnodes 2:4 --max-restarts 5
            PET_NPROC_PER_NODE=8  | t.py                                   | --ppn 8
            X=1                   | --master_port=1234 t.py                | --mca hook_torch_port 1234
            X=1                   | --rdzv-endpoint localhost:1234 --master-port 5 t.py | --mca hook_torch_port 1234
            X=1                   | --standalone -H a t.py                 | --nnodes 1
            X=1                   | --standalone -H a,b --nnodes 1 t.py    | --nnodes 1
            X=1                   | --role actor --rdzv_id 7 t.py          | --mca hook_torch_role actor --mca hook_torch_run_id 7
            X=1                   | --node-rank 0 --master-addr localhost t.py | --nnodes 1
            X=1                   | --rdzv-endpoint localhost:0 t.py       | --nnodes 1
            SLURM_STEP_NUM_TASKS=4 | --standalone t.py                     | --nnodes 1
            SLURM_STEP_NUM_TASKS=4 SLURM_PTY_PORT=1 | --nnodes 4 t.py      | --nnodes 4
            SLURM_NTASKS=4        | --nnodes 4 t.py                        | --nnodes 4
            X=1                   | --signals-to-handle SIGTERM,SIGUSR1 t.py | --forward-signals USR1
            X=1                   | -r3 --log-dir l t.py                   | --stdout-file 'l/none_{id}_{host}/attempt_{epoch}/{local_rank}/stdout.log'
            PWD=/w                | -r3 --log-dir l t.py                   | 'TORCHELASTIC_ERROR_FILE=/w/l/none_{id}_{host}/attempt_{epoch}/{local_rank}/error.json'
            TMPDIR=/t             | -r 2 t.py                              | --stderr-file '/t/torchelastic_{id}/none_
            X=1                   | -r 0:1,1:2 t.py                        | --route-output stdout=console,0:stdout=file,stderr=console,1:stderr=file
            X=1                   | -t 1 --local-ranks-filter 0 t.py       | --route-output stdout=file,0:stdout=both,stderr=none,0:stderr=console --copy-tag '[default{local_rank}]:'
            PET_TEE=1 PET_REDIRECTS=3 | t.py                               | --route-output stdout=both,stderr=file
            'TORCHELASTIC_LOG_LINE_PREFIX_TEMPLATE={$rank ${role_name} $x$$' | -t 3 t.py | --copy-tag '{{{rank} default $x$'
            X=1                   | t.py a : --nnodes 2                    | -- python3 -u t.py a : --nnodes 2
            PYTHON_EXEC=/p        | -m pkg.train -m                        | /p -u -m pkg.train -m
            X=1                   | --monitor-interval .5 --start-method fork t.py | python3 -u t.py
            PET_MODULE=0          | t.py                                   | python3 -u t.py
            X=1                   | --no-python --run_path /t.py a         | run_name="__main__")' /t.py a
            X=1                   | --no-python p 'd=${local_rank}'        | "$MUSTER_LOCAL_RANK"
            """)
    void aLineMeans(String variables, String line, String options) {
        assertThat(translate(variables, line)).contains(options);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            X=1                    | t.py                    | OMP_NUM_THREADS
            OMP_NUM_THREADS=4      | --nproc 2 t.py          | OMP_NUM_THREADS
            PET_NPROC_PER_NODE=gpu | --nproc 2 t.py          | --gpus-per-rank
            X=1                    | --host a,b t.py         | --nnodes
            X=1                    | --no-python p           | python
            PET_STANDALONE=1       | --rdzv-id x --master-port 1 t.py | hook_torch
            X=1                    | --rdzv-backend c10d --rdzv-endpoint localhost:1 t.py | hook_torch_port
            X=1                    | --log-dir /dev/null -r 3 t.py | --route-output
            """)
    void aLineLacks(String variables, String line, String option) {
        assertThat(translate(variables, line)).doesNotContain(option);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            X=1 | --nnodes 2 --nproc 8 --node_rank 0 --master-port 1 t.py -x | ssh: torchrun --hostfile FILE --nnodes 2 --nproc-per-node 8 t.py -x
            SLURM_JOB_NODELIST=a | --nnodes 1:2 --rdzv-backend c10d --rdzv-endpoint a:1 t.py | ssh: torchrun --nnodes 1:2 t.py
            X=1                    | --host a,b --master-addr a t.py | --master-addr is for a torchrun on each node
            X=1                    | --node-rank 1 t.py              | --node-rank is for a torchrun on each node
            PET_NNODES=2 PET_NODE_RANK=0 | t.py                      | Unset PET_NODE_RANK
            SLURM_STEP_NUM_TASKS=2 | --nnodes 2 t.py                 | SLURM_STEP_NUM_TASKS=2
            OMPI_COMM_WORLD_SIZE=2 | t.py                            | Add --standalone
            X=1                    | --standalone --nnodes 2 t.py    | --standalone is for one node
            X=1                    | --standalone -H a[1-3] t.py     | Drop --standalone to use them all
            X=1                    | --standalone -H a -H b t.py     | Drop --standalone to use them all
            X=1                    | --np 6 --nproc-per-node 2 t.py  | Keep one of the two
            X=1                    | --nnodes 3:2 t.py               | --nnodes cannot be '3:2'
            X=1                    | --nproc 0 t.py                  | --nproc-per-node cannot be '0'
            PET_MAX_RESTARTS=-1    | t.py                            | PET_MAX_RESTARTS cannot be '-1'
            X=1                    | --rdzv x t.py                   | --rdzv-backend, --rdzv-conf
            X=1                    | --no-python -m t                | beside --module
            X=1                    | --start-method t.py a   | --start-method cannot be 't.py'
            X=1                    | --monitor-interval t.py a | --monitor-interval cannot be 't.py'
            X=1                    | --tee 4 t.py                    | --tee cannot be '4'
            X=1                    | --logs-specs mine t.py          | --stdout-file
            X=1                    | --duplicate-stdout-filters a t.py | grep
            X=1                    | --event-log-handler console t.py | --mca iof json
            """)
    void aLineIsRefused(String variables, String line, String words) {
        assertThatThrownBy(() -> translate(variables, line))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining(words);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            `#!/env/bin/python3.12`                          | /env/bin/python3.12 -u
            `#!/bin/sh~'''exec' /env/bin/python "$0" "$@"`   | /env/bin/python -u
            `#!/bin/sh~'''exec' "/a b/python" "$0" "$@"`     | '/a b/python' -u
            `#!/usr/bin/env bash~exec pyenv exec torchrun`   | $DIR/real/python -u
            `#!/usr/bin/env python3`                         | python3 -u
            """)
    void thePythonIsThatOfTheRealTorchrun(String script, String command) {
        TypedLine line = new TypedLine(folder)
                .file("own/torchrun", "#!/bin/bash -p\nset -- run --mca dialect torchrun\n")
                .file("own/python", "")
                .file("real/torchrun", script.replace('~', '\n') + "\n")
                .file("real/python", "")
                .variables("PATH=$DIR/own:$DIR/none:$DIR/real");
        assertThat(line.translate(DIALECT + "t.py")).endsWith(" " + command + " t.py");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --standalone --master-port 1 t.py       | --master-port has no effect
            --nproc 2 --local-ranks-filter 0,2 t.py | local rank 2, and the last is 1
            --nproc 2 --tee 5:3 t.py                | local rank 5, and the last is 1
            """)
    void aSettingThatDoesNothingGetsAWarning(String line, String words) {
        assertThat(new TypedLine(folder).read(DIALECT + line).warnings())
                .singleElement()
                .asString()
                .contains(words);
    }

    @Test
    void withNoDialectItsOptionsGiveWayOrNameIt() {
        assertThat(new TypedLine(folder).translate("-r rsh p")).contains("plm_ssh_agent rsh");
        assertThatThrownBy(() -> new TypedLine(folder).translate("--nproc-per-node 2 p"))
                .hasMessageContaining("--mca dialect torchrun");
    }
}
