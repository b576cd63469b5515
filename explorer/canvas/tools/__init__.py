"""The mouse tools, in the order of the toolbar."""

from explorer.canvas.tool import Stroke
from explorer.canvas.tools.erase import Erase
from explorer.canvas.tools.guess import Guess
from explorer.canvas.tools.pan import Pan
from explorer.canvas.tools.point import Point
from explorer.canvas.tools.probe import Pin
from explorer.canvas.tools.relabel import Relabel
from explorer.canvas.tools.select import Select
from explorer.canvas.tools.spray import Spray

TOOLS: dict[str, type[Stroke]] = {
    tool.name: tool for tool in (Point, Spray, Select, Erase, Relabel, Pin, Pan, Guess)
}
