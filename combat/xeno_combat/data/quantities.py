"""The kinds of number in the data files. Each has a range, and may be written with a unit, as in "250 ms"."""

from dataclasses import replace
from typing import Annotated

from msgspec import Meta

from xeno_voice.tables import values
from xeno_voice.tables.values import Number

Seconds = Annotated[float, Meta(extra={"parse": values.seconds})]
Interval = Annotated[float, Meta(extra={"parse": replace(values.seconds, low=0.05)})]
Length = Annotated[float, Meta(extra={"parse": replace(values.centimetres, high=1e7)})]
Chance = Annotated[float, Meta(extra={"parse": values.fraction})]
Amount = Annotated[float, Meta(extra={"parse": Number(0, 1e9)})]
Positive = Annotated[float, Meta(extra={"parse": Number(0.001, 1e9)})]
Level = Annotated[int, Meta(extra={"parse": values.whole(Number(1, 999))})]
Count = Annotated[int, Meta(extra={"parse": values.whole(Number(1, 50))})]
HalfAngle = Annotated[float, Meta(extra={"parse": Number(0, 180, (("°", 1), ("deg", 1), ("degrees", 1)))})]
Span = tuple[Seconds, Seconds]
