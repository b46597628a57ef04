"""3D positions for memories."""
