"""Capture from the browser: who may send chats, and how a chat that keeps changing is stored."""
