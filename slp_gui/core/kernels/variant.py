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

# The rest are the fields of `layout.Parts`. The general kernel reads them from `tuning.parts` as
# it runs, so a function that tests one needs a `tuning` argument.
THRESHOLD = False
LINEAR = False
POCKET = False
AVERAGED = False
BATCH = False
PENALISED = False
JOINT = False
FIXED_BIAS = False
FROM_MISTAKES = False
