"""The Plane tab: points and tables."""
