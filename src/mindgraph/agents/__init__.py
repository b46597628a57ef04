"""What runs on an agent's side: the hook, the stdio bridge, the Python API and the API memory tool."""
