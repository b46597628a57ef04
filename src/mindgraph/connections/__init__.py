"""Setting up other programs to start MindGraph: the AI clients, and the system at login.

The command line and the owner both use it, so it needs neither a store nor a running owner.
"""
