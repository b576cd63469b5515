"""Named figures that are read off a fit, and checks of whether a scene meets a goal."""
