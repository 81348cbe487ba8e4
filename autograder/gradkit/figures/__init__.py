"""A lesson's pictures. These are the names that a file of a kit's figures/ folder uses."""

from gradkit.figures.both import both
from gradkit.figures.parts import Arrow, Dots, Guide, Line, Panel, Point, Scale, Slider, figure

__all__ = ["Arrow", "Dots", "Guide", "Line", "Panel", "Point", "Scale", "Slider", "both", "figure"]
