"""Limits on images. They stand apart so that listing them does not load Pillow."""

from ira_dsl.limits import Limit

PIXELS = Limit("pixels of an image", 51_000_000, "pixels")
PIXELS_IN_PASSES = Limit("pixels of an image over all its frames or scans", 1_000_000_000, "pixels")
FRAMES = Limit("frames or layers of an image", 10_000, "frames")
LAYER_RUNS = Limit("runs of pixels in a layer of a GIMP file", 10_000_000, "runs")
