"""Profiles, keys and sealing."""
