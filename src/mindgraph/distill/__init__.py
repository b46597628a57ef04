"""From messages to memories: extract, reconcile, link and assign to projects."""
