"""Plain words on how a run stands, why it is slow, stuck or blown up, and what would cure it.

Every sentence must be true of the run. `tests/core/test_claims.py` checks each by its id.
"""
