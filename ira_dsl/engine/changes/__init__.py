"""What changed between two states, and rules drafted from that."""
