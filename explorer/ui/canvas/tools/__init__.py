"""The mouse tools, in the order of the toolbar."""

from explorer.ui.canvas.tool import Tool
from explorer.ui.canvas.tools.erase import Erase
from explorer.ui.canvas.tools.guess import DrawSeparator
from explorer.ui.canvas.tools.pan import Pan
from explorer.ui.canvas.tools.point import Point
from explorer.ui.canvas.tools.probe import Pin
from explorer.ui.canvas.tools.relabel import Relabel
from explorer.ui.canvas.tools.select import Select
from explorer.ui.canvas.tools.spray import Spray

TOOLS: dict[str, type[Tool]] = {
    tool.name: tool for tool in (Point, Spray, Select, Erase, Relabel, Pin, Pan, DrawSeparator)
}
