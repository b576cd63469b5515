"""The mouse tools, in the order of the toolbar."""

from explorer.plot.tool import Tool
from explorer.plot.tools.erase import Erase
from explorer.plot.tools.guess import DrawSeparator
from explorer.plot.tools.pan import Pan
from explorer.plot.tools.point import Point
from explorer.plot.tools.probe import Pin
from explorer.plot.tools.relabel import Relabel
from explorer.plot.tools.select import Select
from explorer.plot.tools.spray import Spray

TOOLS: dict[str, type[Tool]] = {
    tool.name: tool for tool in (Point, Spray, Select, Erase, Relabel, Pin, Pan, DrawSeparator)
}
