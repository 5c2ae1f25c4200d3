"""The SSH target. Only this package imports paramiko."""
