"""Support for the tools that people run their code in."""
