"""Adds up rank + 1 over all ranks with JAX, and prints the sum from rank 0."""
import os

# Without this variable JAX would look for other launchers, and ask a cloud's metadata service.
assert "OMPI_MCA_orte_hnp_uri" in os.environ, "run this with --env-for jax"

import jax
import numpy

jax.distributed.initialize()
own = numpy.array([jax.process_index() + 1])
total = jax.pmap(lambda x: jax.lax.psum(x, "ranks"), axis_name="ranks")(own)
if jax.process_index() == 0:
    print(f"ok size={jax.process_count()} sum={numpy.asarray(total)[0]}", flush=True)
jax.distributed.shutdown()
