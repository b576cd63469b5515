"""Drives programs on an X display from outside: keys and clicks in, titles and pixels out."""

import subprocess
import time

import numpy as np
from PIL import ImageGrab

BLUE_TINT, ORANGE_TINT = (199, 224, 238), (250, 234, 199)


def until(condition, seconds=90, pause=0.1):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, f"still waiting after {seconds} s"
        time.sleep(pause)
    return result


class Desktop:
    def __init__(self, environment):
        """The programs get `environment`, which names the display."""
        self.environment, self.programs = environment, []

    def xdotool(self, *words):
        command = ["xdotool", *map(str, words)]
        return subprocess.run(
            command, env=self.environment, capture_output=True, text=True, timeout=120
        ).stdout

    def windows(self, title):
        """Those whose title holds this pattern."""
        return self.xdotool("search", "--onlyvisible", "--name", title).split()

    def focus(self, title):
        window = until(lambda: self.windows(title))[-1]
        self.xdotool("windowfocus", "--sync", window)
        return window

    def start(self, *command, **options):
        options = {"env": self.environment} | options
        self.programs.append(subprocess.Popen(list(map(str, command)), **options))
        self.xdotool("mousemove", 600, 10)
        self.focus("Boundary Explorer")
        return self.programs[-1]

    def end_programs(self):
        for program in self.programs:
            with program:
                program.kill()

    def screenshot(self):
        return ImageGrab.grab(xdisplay=self.environment["DISPLAY"]).convert("RGB")

    def share_of(self, *colours):
        """The share of the screen that the rarest of them covers."""
        pixels = np.asarray(self.screenshot())[::4, ::4].astype(int)
        return min((np.abs(pixels - colour).max(axis=2) <= 2).mean() for colour in colours)
