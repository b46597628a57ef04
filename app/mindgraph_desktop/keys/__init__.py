"""Keys, passphrases and backups. All but backing up go through commands, which need no owner."""
