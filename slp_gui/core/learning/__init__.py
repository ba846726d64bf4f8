"""Training: states, the learner that advances them, and runs that can be replayed."""
