"""A typeface made for one report, so that the file carries every character that it shows.

A PDF can embed only TrueType outlines, and neither Inter nor most Japanese typefaces have those.
"""

import io

from fontTools.fontBuilder import FontBuilder
from fontTools.pens.cu2quPen import Cu2QuPen
from fontTools.pens.ttGlyphPen import TTGlyphPen
from matplotlib.font_manager import FontProperties, findfont, get_font
from matplotlib.ft2font import FT2Font, LoadFlags
from matplotlib.path import Path

from newsvol.studies.drawing import typefaces

EM, ASCENT, DESCENT = 1000, 970, -240
WEIGHTS = {"Regular": 400, "Bold": 600}
# Where Inter keeps its digits of equal width, which line up in a table.
_TABULAR = {ord("0") + digit: 0xE071 + digit for digit in range(10)}


def typeface(text: str, weight: str) -> bytes:
    """A TrueType file with each character of the text, from the first of `typefaces` that has it."""
    fonts = [
        get_font(findfont(FontProperties(family=[name], weight=WEIGHTS[weight]))) for name in typefaces()
    ]
    names, outlines, advances = {}, {".notdef": TTGlyphPen(None).glyph()}, {".notdef": EM // 2}
    for code in sorted(map(ord, {" ", *text})):
        if font := next((font for font in fonts if font.get_char_index(code)), None):
            names[code] = name = f"u{code:04X}"
            font.set_size(EM, 72)
            glyph = font.load_char(_TABULAR.get(code, code), LoadFlags.NO_HINTING)
            outlines[name], advances[name] = _outline(font), round(glyph.linearHoriAdvance / 2**16)
    made = FontBuilder(EM)
    made.setupGlyphOrder(list(outlines))
    made.setupCharacterMap(names)
    made.setupGlyf(outlines)
    made.setupHorizontalMetrics({name: (advances[name], outlines[name].xMin) for name in outlines})
    made.setupHorizontalHeader(ascent=ASCENT, descent=DESCENT)
    made.setupNameTable({"familyName": "Report", "styleName": weight, "psName": f"Report-{weight}"})
    made.setupOS2(usWinAscent=ASCENT, usWinDescent=-DESCENT, usWeightClass=WEIGHTS[weight], fsType=0)
    made.setupPost(keepGlyphNames=False)
    made.save(file := io.BytesIO())
    return file.getvalue()


def _outline(font: FT2Font) -> object:
    """That of the character last loaded."""
    glyph = TTGlyphPen(None)
    pen = Cu2QuPen(glyph, max_err=1)
    strokes = {
        Path.MOVETO: pen.moveTo,
        Path.LINETO: pen.lineTo,
        Path.CURVE3: pen.qCurveTo,
        Path.CURVE4: pen.curveTo,
    }
    vertices, codes = font.get_path()
    for points, code in Path(vertices, codes).iter_segments(simplify=False) if len(codes) else ():
        if code == Path.CLOSEPOLY:
            pen.closePath()
        else:
            strokes[code](*map(tuple, points.reshape(-1, 2)))
    return glyph.glyph()
