"""MindGraph's own records, in which a history is exported, imported and synced.

`writing` makes them from the store and `lines` checks them. `merging` stores them, through `chats`,
`memories` and `lessons`, once `barring` and `admitting` have taken out what was purged.
`parts` picks out projects.
"""
