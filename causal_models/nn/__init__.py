"""The networks and their heads, in PyTorch."""
