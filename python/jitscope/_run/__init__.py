"""Starting and stopping a profile, whatever the JIT."""
