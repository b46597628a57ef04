"""The 3D brain. It draws the scenes that it is given and never calls the owner."""

from mindgraph_desktop.brain.opengl import opengl_available, prepare_opengl
from mindgraph_desktop.brain.scene import GENERAL_ID, Scene, SceneProject
from mindgraph_desktop.brain.view import BrainView

__all__ = ["GENERAL_ID", "BrainView", "Scene", "SceneProject", "opengl_available", "prepare_opengl"]
