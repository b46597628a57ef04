"""Profiles, backups, recovery and repair. Most of it works where no owner can start."""
