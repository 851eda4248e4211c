"""Trains a tiny model with Accelerate, which shares the data out among the ranks, and prints one line from rank 0."""
import torch
from accelerate import Accelerator

accelerator = Accelerator(cpu=True)
torch.manual_seed(0)
inputs = torch.randn(64, 4)
data = torch.utils.data.TensorDataset(inputs, inputs.sum(dim=1, keepdim=True))
model = torch.nn.Linear(4, 1)
model, optimizer, batches = accelerator.prepare(
    model, torch.optim.SGD(model.parameters(), lr=0.1), torch.utils.data.DataLoader(data, batch_size=8)
)
for x, y in batches:
    optimizer.zero_grad()
    accelerator.backward(torch.nn.functional.mse_loss(model(x), y))
    optimizer.step()
weights = accelerator.unwrap_model(model).weight.sum().item()
accelerator.print(f"ok size={accelerator.num_processes} batches={len(batches)} weights={weights:.6f}")
accelerator.end_training()
