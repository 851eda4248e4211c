"""A training loop that keeps its own checkpoint, in the file that its argument names. Any number of ranks gets the same result.

At its first start it waits half way, so that a test can crash a node.
"""
import os
import signal
import sys

import torch
import torch.distributed as dist

path = sys.argv[1]
dist.init_process_group("gloo")
rank, size = dist.get_rank(), dist.get_world_size()
torch.manual_seed(0)
inputs = torch.randn(24, 4, dtype=torch.float64)
x, y = inputs[rank::size], inputs[rank::size].sum(dim=1)
state = torch.load(path) if os.path.exists(path) else {"step": 0, "weights": torch.zeros(4, dtype=torch.float64)}
weights = state["weights"]
dist.barrier()
for step in range(state["step"], 10):
    if step == 5 and os.environ["TORCHELASTIC_RESTART_COUNT"] == "0":
        print("half way", flush=True)
        signal.pause()
    gradient = x.T @ (x @ weights - y) / len(inputs)
    dist.all_reduce(gradient)
    weights -= 0.1 * gradient
    if rank == 0:
        torch.save({"step": step + 1, "weights": weights}, path + ".new")
        os.replace(path + ".new", path)
if rank == 0:
    alone = torch.zeros(4, dtype=torch.float64)
    for _ in range(10):
        alone -= 0.1 * inputs.T @ (inputs @ alone - inputs.sum(dim=1)) / len(inputs)
    print(f"size={size} from={state['step']} right={torch.allclose(weights, alone)}", flush=True)
dist.destroy_process_group()
