"""The network itself. This code is both what is taught and what trains."""
