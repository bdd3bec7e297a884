"""The bytecode of a with block."""

#: What starts a with block, in Python 3.10, up to 3.13, and since.
WITH_OPS = ("SETUP_WITH", "BEFORE_WITH", "LOAD_SPECIAL")
