"""The neuron, its training and what can be said about it. No files, no Qt."""
