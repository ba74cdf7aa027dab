"""Our names as the engine will have them."""

import re

from xeno_voice.core.names import ROOT, short_category


def asset_name(*parts: str) -> str:
    return re.sub(r"\W", "_", "_".join(parts))


def row_name(name: str) -> str:
    """The engine drops these signs on import. A leading one of the others would be a formula in a spreadsheet."""
    return re.sub(r"^[=+\-@]", "_", re.sub(r"""[\s,"']""", "", name))


def tag(category: str) -> str:
    return ".".join(filter(None, (ROOT, "".join(short_category(category).split()))))


def is_valid_tag(name: str) -> bool:
    return not re.search(r"""[,"'()=\\]|\.\.|\.$""", name)


def text_key(character: str, name: str) -> tuple[str, str]:
    """The namespace and key of a row's subtitle."""
    return asset_name("DT_XenoCore_Voice", character), f"{row_name(name)}_Subtitle"
