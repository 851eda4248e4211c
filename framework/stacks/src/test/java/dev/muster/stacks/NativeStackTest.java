package dev.muster.stacks;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NativeStackTest {
    /** Takes "function:module" for each call, the outermost first, and returns the first letter of each role with its function. */
    private static String roles(String calls) {
        NativeStack stack = new NativeStack();
        for (String call : List.of(calls.split(" ", -1)).reversed()) {
            String[] parts = call.split(":", -1);
            stack.addCaller(parts[0], "/lib/" + parts[1], "", 0);
        }
        return stack.build(0).frames().stream()
                .map(frame -> frame.role().name().charAt(0) + ":" + frame.function())
                .collect(Collectors.joining(" "));
    }

    @ParameterizedTest
    @CsvSource({
        "_start:app :libc.so.6 main:app PMPI_Recv:libmpi.so.40 poll:libc.so.6, S:_start S: P:main C:MPI_Recv C:poll",
        "main:app PMPI_Wait:app MPIR_Wait:app, P:main C:MPI_Wait C:MPIR_Wait",
        "main:app MAIN__:app mpi_setup_:app pmpi_recv__:libmpi_mpifh.so.40, P:main P:MAIN__ P:mpi_setup_ C:MPI_Recv",
        "main:app mpi_comm_split_f08_:libmpichfort.so.12, P:main C:MPI_Comm_split",
        "main:app ompi_barrier_f:libmpi_mpifh.so.40, P:main C:MPI_Barrier",
        "main:app ncclCommInitRank:libnccl.so.2, P:main C:ncclCommInitRank",
        "main:app __grid_MOD_step:app, P:main P:grid::step",
        "main:app helper:libmpiwrap.so, P:main P:helper",
        ":app __libc_start_main:libc.so.6 :libc.so.6 :app read:libc.so.6, S: S:__libc_start_main S: P: P:read",
        "clone3:libc.so.6 start_thread:libc.so.6 work:app, S:clone3 S:start_thread P:work"
    })
    void findsTheProgramAndItsCallOfMpi(String calls, String expected) {
        assertThat(roles(calls)).isEqualTo(expected);
    }
}
