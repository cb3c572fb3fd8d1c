"""Writing an MP4 frame by frame: H.264 pictures and AAC sound. This needs the `video` extra."""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from fractions import Fraction
from pathlib import Path

import av
import numpy as np
import pygame
from av.container import OutputContainer
from av.video.reformatter import Colorspace, VideoReformatter

from marki.exact.scaled import Array
from marki.panel import sounds

_STREAMING = {"movflags": "+faststart"}  # the index comes first, so a film plays as it loads
_BT709, _VIDEO_RANGE = 1, 1  # FFmpeg's numbers for the colours that players assume of HD video
_SAMPLE_RATE = 44_100
_STRIP = 60  # rows that are converted to video colours at a time


class Mp4:
    """Takes the frames of an MP4, with the machine's sounds or with no sound track."""

    rate = 30  # frames a second

    def __init__(self, film: OutputContainer, size: tuple[int, int], *, sound: bool) -> None:
        self._film, self._frames = film, 0
        video = self._video = film.add_stream(
            "h264", self.rate, {"crf": "20", "preset": "veryfast"}
        )
        video.thread_type = "AUTO"
        video.width, video.height = width, height = size
        codec = video.codec_context
        codec.colorspace = codec.color_primaries = codec.color_trc = _BT709
        codec.color_range = _VIDEO_RANGE
        self._audio = film.add_stream("aac", _SAMPLE_RATE, layout="mono") if sound else None
        if self._audio:
            self._audio.bit_rate = 64_000
        self._track, self._converter = sounds.Track(), VideoReformatter()
        self._picture = av.VideoFrame(width, height, "yuv420p")

    @classmethod
    @contextmanager
    def writing(cls, path: Path, size: tuple[int, int], *, sound: bool) -> Iterator["Mp4"]:
        """An MP4 to add frames to, which is complete when the block ends."""
        with av.open(str(path), "w", "mp4", _STREAMING) as film:
            yield (mp4 := cls(film, size, sound=sound))
            film.mux(mp4._video.encode())
            if mp4._audio:
                film.mux(mp4._audio.encode())

    def add(self, pixels: Array, changed: Sequence[pygame.Rect], cue: sounds.Cue) -> None:
        """Add a frame: rows × columns of BGRX in 32 bits, which are new only where `changed`."""
        self._picture.make_writable()  # the encoder may still hold the last one
        strips: set[int] = set()
        for rect in changed:
            strips.update(range(rect.top // _STRIP, math.ceil(rect.bottom / _STRIP)))
        for strip in strips:
            self._convert(pixels, min(strip * _STRIP, len(pixels) - _STRIP))
        self._picture.pts, self._picture.time_base = self._frames, Fraction(1, self.rate)
        self._film.mux(self._video.encode(self._picture))
        if self._audio:
            length = sounds.RATE // self.rate
            samples = self._track.play(cue, length)[np.newaxis]
            frame = av.AudioFrame.from_ndarray(samples, "s16", "mono")
            frame.sample_rate, frame.time_base = sounds.RATE, Fraction(1, sounds.RATE)
            frame.pts = self._frames * length
            self._film.mux(self._audio.encode(frame))
        self._frames += 1

    def _convert(self, pixels: Array, top: int) -> None:
        """Bring one strip of the picture up to date."""
        bgra = pixels[top : top + _STRIP].view(np.uint8).reshape(_STRIP, -1, 4)
        strip = self._converter.reformat(
            av.VideoFrame.from_numpy_buffer(bgra, "bgra"),
            format="yuv420p",
            dst_colorspace=Colorspace.ITU709,
            dst_color_range="MPEG",
            interpolation="AREA",  # takes nothing from the next strip's rows
            threads=1,
        )
        for part, whole in zip(strip.planes, self._picture.planes, strict=True):
            row = top * part.height // _STRIP
            _rows(whole)[row : row + part.height] = _rows(part)


def _rows(plane: av.video.plane.VideoPlane) -> Array:
    rows: Array = np.asarray(plane).reshape(-1, plane.line_size)
    return rows[: plane.height, : plane.width]
