"""Readers for each format, secret redaction and the folder watcher."""
