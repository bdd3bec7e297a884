"""What is particular to each JIT."""
