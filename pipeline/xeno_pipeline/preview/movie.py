"""Writes pictures and a WAV as an MP4 that ordinary players take: H.264 and AAC, with the index first."""

from collections.abc import Iterable
from fractions import Fraction
from pathlib import Path

import av
import numpy as np
import soundfile
from av.video.reformatter import ColorPrimaries, ColorRange, Colorspace, ColorTrc
from PIL import Image

from xeno_voice.audio.files import native_name

FPS = 30
WIDTH, HEIGHT = 1280, 720


def write_movie(path: Path, pictures: Iterable[Image.Image], wav: Path) -> None:
    """It lasts as long as the pictures do. A picture that is given twice running is converted once."""
    with (
        soundfile.SoundFile(native_name(wav)) as sound,
        av.open(str(path.absolute()), "w", format="mp4", options={"movflags": "+faststart"}) as movie,
    ):
        video = movie.add_stream("libx264", FPS, options={"preset": "superfast", "crf": "20", "g": str(2 * FPS)})
        video.width, video.height, video.pix_fmt = WIDTH, HEIGHT, "yuv420p"
        codec = video.codec_context
        codec.colorspace, codec.color_range = Colorspace.ITU709, ColorRange.MPEG
        codec.color_primaries, codec.color_trc = ColorPrimaries.BT709, ColorTrc.BT709
        audio = movie.add_stream("aac", sound.samplerate, layout="stereo")
        audio.bit_rate = 160_000
        last, step = None, sound.samplerate // FPS
        for number, picture in enumerate(pictures):
            if picture is not last:
                last, frame = picture, av.VideoFrame.from_ndarray(np.asarray(picture), format="rgb24")
                frame = frame.reformat(format="yuv420p", dst_colorspace="ITU709", dst_color_range="MPEG")
            frame.pts, frame.time_base = number, Fraction(1, FPS)
            movie.mux(video.encode(frame))
            samples = sound.read(step, "float32", fill_value=0)
            block = av.AudioFrame.from_ndarray(samples.reshape(1, -1), format="flt", layout="stereo")
            block.sample_rate = sound.samplerate
            block.pts, block.time_base = number * step, Fraction(1, sound.samplerate)
            movie.mux(audio.encode(block))
        movie.mux(video.encode())
        movie.mux(audio.encode())
