"""MindGraph: a local, encrypted memory shared by all your AI tools.

Only the names in `__all__` are public. The subpackages are internal and may change in any release.
"""

__version__ = "0.1.0"
__all__ = ["__version__"]
