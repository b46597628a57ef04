"""Handoffs, the ledger and its directives."""
