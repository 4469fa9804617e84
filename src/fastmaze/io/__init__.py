"""Mazes in files: text, .npy, pictures, Moving AI maps and scenarios, and ROS maps."""

from fastmaze.io.files import load, load_scenario, parse, save

__all__ = ["load", "load_scenario", "parse", "save"]
