import numpy as np

from explorer.core.classes import styled


def test_no_colour_repeats_and_named_colours_are_kept():
    styles = styled([*map(str, range(97)), "Red", "BLUE", "green"])
    assert len({style.colour for style in styles}) == 100
    strongest = [np.argmax(list(bytes.fromhex(style.colour[1:]))) for style in styles[-3:]]
    assert strongest == [0, 2, 1]
