"""Names that code which an earlier release has compiled may still ask for."""
