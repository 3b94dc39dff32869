#!/usr/bin/env python3
"""Writes the island's heightmap, its colour map and the temple's model, beside this file.

It stands in for a terrain generator and a modelling program. Lengths are in metres.
"""

import math
import struct
import zlib
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Grid = NDArray[np.float64]
Point = tuple[float, float, float]

PIXELS = 1025
HALF_SIDE = 1152.0
PIXEL = 2 * HALF_SIDE / (PIXELS - 1)
# The heights of black and white above the sea.
BLACK, WHITE = -20.0, 330.0
VOLCANO = (150.0, 225.0)

random = np.random.default_rng(11)
X, Y = np.meshgrid(
    np.linspace(-HALF_SIDE, HALF_SIDE, PIXELS), np.linspace(HALF_SIDE, -HALF_SIDE, PIXELS)
)


def smooth_step(values: Grid, low: float, high: float) -> Grid:
    share = np.clip((values - low) / (high - low), 0, 1)
    return np.asarray(share * share * (3 - 2 * share))


def noise(wavelength: float, falloff: float = 2.2) -> Grid:
    """Fractal noise with a standard deviation of 1, by filtering white noise."""
    frequency = np.hypot(np.fft.fftfreq(1024, PIXEL)[:, None], np.fft.rfftfreq(1024, PIXEL))
    gain = (1 + (frequency * wavelength) ** 2) ** (-falloff / 2)
    gain[0, 0] = 0
    values = np.fft.irfft2(np.fft.rfft2(random.normal(size=(1024, 1024))) * gain)
    return np.asarray(np.pad(values / values.std(), (0, 1), mode="wrap"))


def bump(x: float, y: float, radius: float) -> Grid:
    return np.asarray(np.exp(-((X - x) ** 2 + (Y - y) ** 2) / radius**2))


def raise_island() -> Grid:
    """A shield of land with a bay in the south-west, hills, and the volcano's cone."""
    inland = 1 - np.hypot(X, Y) / 960 + 0.055 * noise(700, 2.5) - 0.3 * bump(-560, -720, 250)
    inland -= 0.4 * smooth_step(np.maximum(abs(X), abs(Y)), 960, HALF_SIDE)
    land = smooth_step(inland, 0, 0.22)
    ground = 19 * np.tanh(inland * 7) * np.where(inland > 0, 0.5, 1)
    hills = 75 * bump(-560, 230, 230) + 55 * bump(520, -480, 210) + 40 * bump(-330, 640, 170)
    ground += land * (hills * (1 + 0.2 * noise(260)) + 2.5 * noise(330) + 22 * inland)
    away = np.hypot(X - VOLCANO[0], Y - VOLCANO[1]) * (1 + 0.045 * noise(420))
    cone = 380 * np.exp(-np.hypot(away, 30) / 265) * (1 - smooth_step(away, 420, 860))
    return np.asarray(ground + cone * land + 0.7 * noise(45) * land)


def drain(ground: Grid) -> tuple[NDArray[np.intp], Grid]:
    """Each pixel's downhill neighbour, and how many pixels' rain passes through it."""
    index = np.arange(ground.size).reshape(ground.shape)
    receivers, steepest = index.copy(), np.zeros_like(ground)
    for step in [(row, column) for row in (-1, 0, 1) for column in (-1, 0, 1) if row or column]:
        slope = (ground - np.roll(ground, step, (0, 1))) / math.hypot(*step)
        # Chance keeps the streams from lining up with the grid.
        slope *= random.uniform(0.4, 1, ground.shape)
        receivers = np.where(slope > steepest, np.roll(index, step, (0, 1)), receivers)
        steepest = np.maximum(steepest, slope)
    # Each round doubles the distance downstream that the rain has been counted over.
    rain, onward = np.ones(ground.size + 1), np.where(receivers == index, ground.size, receivers)
    onward = np.append(onward, ground.size)
    for _ in range(9):
        rain += np.bincount(onward, rain, rain.size)
        onward = onward[onward]
    return receivers, rain[:-1].reshape(ground.shape)


def blur(values: Grid) -> Grid:
    for axis in (0, 1):
        values = (np.roll(values, 1, axis) + 2 * values + np.roll(values, -1, axis)) / 4
    return values


def erode(ground: Grid, rounds: int) -> Grid:
    """Streams cut by their flow and their slope, and the slopes creep."""
    for _ in range(rounds):
        receivers, rain = drain(ground)
        cut = (ground - ground.ravel()[receivers]) * np.minimum(0.055 * rain**0.5, 0.9)
        ground = ground - cut * smooth_step(ground, 1, 14)
        ground += 0.22 * (blur(ground) - ground)
    return blur(ground)


def weather(ground: Grid) -> Grid:
    """Broad valleys are cut on a coarse grid, and then fine gullies."""
    coarse = ground[::4, ::4]
    valleys = np.kron(erode(coarse, 11) - coarse, np.ones((4, 4)))[:PIXELS, :PIXELS]
    for _ in range(8):
        valleys = blur(valleys)
    return erode(ground + valleys, 13)


def paint(ground: Grid) -> NDArray[np.uint8]:
    """Sand by the sea, darker green in the hollows, and ash and cinders up the volcano."""
    wide = ground
    for _ in range(24):
        wide = blur(wide)
    hollow = np.clip(wide - ground, -2, 2)
    ashen = ground + 13 * noise(150, 1.9) - 26 * hollow
    volcano = np.hypot(X - VOLCANO[0], Y - VOLCANO[1]) < 480
    layers = [
        ((46, 107, 52), hollow * 1.6 + 0.55 * noise(190, 1.8) + ground / 130 - 0.55),
        ((110, 100, 96), np.where(volcano, ashen - 140, -99) / 14),
        ((150, 70, 50), np.where(volcano, ashen - 262, -99) / 14),
        ((230, 210, 150), (1.7 + 0.45 * noise(90) - ground) * 2),
    ]
    picture = np.zeros((PIXELS, PIXELS, 3)) + (106, 168, 72)
    for colour, lead in layers:
        edge = np.hypot(*np.gradient(lead)) + 1e-6
        coverage = np.round(np.clip(lead / edge + 0.5, 0, 1) * 4) / 4
        picture += (colour - picture) * coverage[..., None]
    return np.asarray(np.round(picture), np.uint8)


def write_png(path: Path, rows: NDArray[np.uint8], depth: int, colour_type: int) -> None:
    def chunk(kind: bytes, data: bytes) -> bytes:
        return struct.pack(f">I4s{len(data)}sI", len(data), kind, data, zlib.crc32(kind + data))

    # Filter 2 stores each row's difference from the row above.
    filtered = np.insert(np.diff(rows, axis=0, prepend=np.uint8(0)), 0, 2, axis=1)
    header = struct.pack(">IIBBBBB", PIXELS, PIXELS, depth, colour_type, 0, 0, 0)
    body = chunk(b"IHDR", header) + chunk(b"IDAT", zlib.compress(filtered.tobytes(), 9))
    path.write_bytes(b"\x89PNG\r\n\x1a\n" + body + chunk(b"IEND", b""))


class Model:
    """An OBJ file, built with z up and written with y up."""

    def __init__(self) -> None:
        self.lines: list[str] = []
        self.count = 0

    def loft(self, material: str, bottom: list[Point], top: list[Point]) -> None:
        """The solid between two outlines, each counter-clockwise from above."""
        self.lines.append(f"usemtl {material}")
        self.lines += [f"v {x:.3f} {z:.3f} {-y:.3f}" for x, y, z in bottom + top]
        low = [self.count + 1 + corner for corner in range(len(bottom))]
        high = [corner + len(bottom) for corner in low]
        sides = [[low[side - 1], low[side], high[side], high[side - 1]] for side in range(len(low))]
        self.lines += ["f " + " ".join(map(str, face)) for face in [low[::-1], high, *sides]]
        self.count += 2 * len(bottom)

    def block(self, material: str, low: Point, high: Point, taper: float = 0) -> None:
        """A box. With a taper, its top is that much narrower on both sides in y."""

        def outline(z: float, inset: float) -> list[Point]:
            west, east, south, north = low[0], high[0], low[1] + inset, high[1] - inset
            return [(west, south, z), (east, south, z), (east, north, z), (west, north, z)]

        self.loft(material, outline(low[2], 0), outline(high[2], taper))

    def column(self, x: float, y: float) -> None:
        def ring(radius: float, z: float) -> list[Point]:
            angles = [side * math.tau / 16 for side in range(16)]
            return [(x + radius * math.cos(a), y + radius * math.sin(a), z) for a in angles]

        self.loft("Marble", ring(0.72, 1.5), ring(0.56, 8))
        self.loft("Marble", ring(0.56, 7.6), ring(0.9, 8.1))
        self.block("Marble", (x - 0.9, y - 0.9, 8.1), (x + 0.9, y + 0.9, 8.5))


def build_temple() -> str:
    """Steps, a ring of columns, a room with its door toward +x, and a tiled roof."""
    temple = Model()
    for step in range(6):
        half_x, half_y = 16.5 - step / 2, 10.5 - step / 2
        temple.block("Steps", (-half_x, -half_y, step / 4), (half_x, half_y, (step + 1) / 4))
    for along in range(9):
        for across in range(6):
            if along in (0, 8) or across in (0, 5):
                temple.column(3.125 * (along - 4), 2.7 * (across - 2.5))
    for south, north in ((-3.75, -3), (3, 3.75)):
        temple.block("Marble", (-9, south, 1.5), (7, north, 8.5))
    temple.block("Marble", (-9, -3, 1.5), (-8.25, 3, 8.5))
    for south, north in ((-3, -1.25), (1.25, 3)):
        temple.block("Marble", (6.25, south, 1.5), (7, north, 8.5))
    temple.block("Marble", (6.25, -1.25, 6), (7, 1.25, 8.5))
    temple.block("Steps", (-6.5, -1, 1.5), (-5, 1, 2.5))
    temple.block("Marble", (-13.25, -7.5, 8.5), (13.25, 7.5, 10))
    temple.block("Marble", (-13.75, -8, 10), (13.75, 8, 10.5))
    temple.block("Marble", (-13.25, -7.5, 10.5), (13.25, 7.5, 13), taper=7.4)
    for side in (-1, 1):
        eave = [(-14.0, 8.4 * side, 10.3), (14, 8.4 * side, 10.3), (14, 0, 13.1), (-14, 0, 13.1)]
        slope = eave[::-side]
        temple.loft("Roof", slope, [(x, y, z + 0.6) for x, y, z in slope])
    return "\n".join(temple.lines) + "\n"


def main() -> None:
    here = Path(__file__).parent
    ground = weather(raise_island())
    levels = np.round(np.clip((ground - BLACK) / (WHITE - BLACK), 0, 1) * 65535)
    write_png(here / "heights.png", levels.astype(">u2").view(np.uint8), 16, 0)
    write_png(here / "cover.png", paint(ground).reshape(PIXELS, -1), 8, 2)
    (here / "temple.obj").write_text(build_temple())


if __name__ == "__main__":
    main()
