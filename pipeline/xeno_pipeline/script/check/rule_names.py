"""Rules whose Category, Art or Channel looks mistyped, or names nothing in the project."""

from collections.abc import Collection

from xeno_pipeline.script.check.rows import check_rows
from xeno_voice import Project
from xeno_voice.core.names import art_key, category_key, is_within
from xeno_voice.project.categories import ALL_CATEGORIES


def doubtful_rules(project: Project, known_arts: Collection[str]) -> dict[int, str]:
    """What is odd about each, by row number. None is refused, since a rule may be written before its lines."""
    table = project.rules_path.relative_to(project.root).as_posix()
    doubts = {it.row: it.message for it in check_rows(project, known_arts) if it.file == table and it.row}
    written = set(project.categories)
    categories = {*ALL_CATEGORIES, *written}
    arts = {art_key(art) for art in (*known_arts, *(line.art for line in project.lines))}
    for row in project.rules.rows.values():
        category, art = row["Category"], row["Art"]
        is_used = any(is_within(name, category) or is_within(category, name) for name in written)
        if category_key(category) and not is_used and not any(is_within(name, category) for name in categories):
            doubts.setdefault(row.number, f"the category {category} is not built in, and no line has it")
        elif art and art_key(art) not in arts:
            doubts.setdefault(row.number, f"no line or fighter has the art {art}")
    return dict(sorted(doubts.items()))
