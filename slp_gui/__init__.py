"""Perceptron Lab: see how one neuron learns."""

__version__ = "1.0.0"
APP_NAME = "Perceptron Lab"
