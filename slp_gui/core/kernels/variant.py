"""What a kernel knows at compile time.

Kernels are written as plain functions that test these names. `compiler.compiled` gives each name
its value for one variant, so the branches that are not taken cost nothing.
"""

# The layout of a row. A WIDTH of 0 is read from the arrays.
IMAGES = False
LANES = 1
WIDTH = 0
# There is one neuron; and its WIDTH is known, so that its weights can stay in registers.
SINGLE = False
IN_REGISTERS = False
# The loss: one of these, or else the sigmoid's.
THRESHOLD = False
LINEAR = False
# The report: at most one of these.
POCKET = False
AVERAGED = False
# The other parts.
BATCH = False
PENALISED = False
JOINT = False
FIXED_BIAS = False
# Each step draws one of the rows that would move the weights.
FROM_MISTAKES = False
