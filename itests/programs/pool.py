"""Has mpi4py's MPIPoolExecutor spawn workers, and prints their answers and the hosts that gave them."""
import socket

from mpi4py import MPI
from mpi4py.futures import MPIPoolExecutor

WORKERS = 3


def square(number):
    return number * number


def hosts_of_workers(_):
    # No worker returns before each has taken one of these tasks.
    return sorted(set(MPI.COMM_WORLD.allgather(socket.gethostname())))


if __name__ == "__main__":
    with MPIPoolExecutor(WORKERS) as pool:
        print(list(pool.map(square, range(8))))
        print(*list(pool.map(hosts_of_workers, range(WORKERS)))[0])
