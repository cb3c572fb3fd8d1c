"""Writing an MP4 frame by frame: H.264 pictures and AAC sound. This needs the `video` extra."""

from collections.abc import Iterable
from fractions import Fraction
from pathlib import Path

import av
from av.video.reformatter import VideoReformatter

from marki.exact.scaled import Array
from marki.panel import sounds

_STREAMING = {"movflags": "+faststart"}  # the index comes first, so a film plays as it loads
_BT709, _VIDEO_RANGE = 1, 1  # FFmpeg's numbers for the colours that players assume of HD video
_SAMPLE_RATE = 44_100


def write_mp4(
    path: Path,
    frames: Iterable[tuple[Array | None, sounds.Cue]],
    rate: int,
    size: tuple[int, int],
    *,
    sound: bool,
) -> None:
    """Write `rate` frames a second, with the machine's sounds or with no sound track.

    A frame is rows × columns of BGRX in 32 bits, or None for the last one again.
    """
    with av.open(str(path), "w", "mp4", _STREAMING) as film:
        video = film.add_stream("h264", rate, {"crf": "20", "preset": "veryfast"})
        codec = video.codec_context
        codec.width, codec.height = size
        codec.thread_type = "AUTO"
        codec.colorspace = codec.color_primaries = codec.color_trc = _BT709
        codec.color_range = _VIDEO_RANGE
        audio = sound and film.add_stream("aac", _SAMPLE_RATE, layout="mono", bit_rate=64_000)
        track, converter, length = sounds.Track(), VideoReformatter(), sounds.RATE // rate
        for number, (pixels, cue) in enumerate(frames):
            if pixels is not None:
                picture = converter.reformat(
                    av.VideoFrame.from_numpy_buffer(pixels[..., None].view("u1"), "bgra"),
                    format="yuv420p",
                    dst_colorspace=_BT709,
                    dst_color_range=_VIDEO_RANGE,
                )
            picture.pts, picture.time_base = number, Fraction(1, rate)
            film.mux(video.encode(picture))
            if audio:
                samples = av.AudioFrame.from_ndarray(track.play(cue, length)[None], "s16", "mono")
                samples.sample_rate, samples.pts = sounds.RATE, number * length
                film.mux(audio.encode(samples))
        film.mux(video.encode())
        if audio:
            film.mux(audio.encode())
