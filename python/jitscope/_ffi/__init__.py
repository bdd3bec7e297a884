"""The native libraries, through ctypes."""
