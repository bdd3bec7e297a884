"""python -m jitscope."""

from jitscope._launcher import main_as_module

main_as_module()
