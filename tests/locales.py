"""Locales for the small projects of projects.py."""

import csv

from projects import tone


def write_locale(root, language, cast, encoding="utf-8"):
    """`cast` has, for each character, each row's subtitle; a subtitle that ends in * also gets a take."""
    folder = root / "locales" / language / "lines"
    folder.mkdir(parents=True, exist_ok=True)
    for name, rows in cast.items():
        with (folder / f"{name}.csv").open("w", newline="", encoding=encoding) as file:
            csv.writer(file).writerows([("Name", "Subtitle"), *((row, text.rstrip("*")) for row, text in rows.items())])
        for row in (row for row, text in rows.items() if text.endswith("*")):
            tone(folder / name / f"{row}_1.wav", 2)
    return root
