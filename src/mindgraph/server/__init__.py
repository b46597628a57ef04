"""The owner process: loopback HTTP for MCP and for clients."""
