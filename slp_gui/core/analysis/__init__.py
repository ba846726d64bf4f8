"""What can be said about a task and a run: proofs, optima, curves and the diagnosis."""
