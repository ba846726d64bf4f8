"""Lessons, the steps of a card, handouts and their marking."""
