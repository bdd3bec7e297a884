"""postdate.py FILE: make bitcode claim that LLVM 99 wrote it."""

import string
import sys
from pathlib import Path

# The producer's name is in six-bit characters, at no particular alignment.
ALPHABET = string.ascii_lowercase + string.ascii_uppercase + string.digits + "._"


def to_bits(text):
    return "".join(f"{ALPHABET.index(character):06b}"[::-1] for character in text)


path = Path(sys.argv[1])
data = path.read_bytes()
bits = "".join(f"{byte:08b}"[::-1] for byte in data)
major = bits.index(to_bits("LLVM")) + len(to_bits("LLVM"))
bits = bits[:major] + to_bits("99") + bits[major + len(to_bits("99")) :]
path.write_bytes(int(bits[::-1], 2).to_bytes(len(data), "little"))
