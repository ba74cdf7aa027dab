"""The help, from which the manual's reference of commands is made."""

import pkgutil
import re

import click
from click.testing import CliRunner

from xeno_cli import commands
from xeno_cli.main import SECTIONS, cli


def everything(command):
    yield command
    for below in getattr(command, "commands", {}).values():
        yield from everything(below)


def test_every_command_is_listed_once_under_those_who_use_it():
    shown = CliRunner().invoke(cli, ["--help"]).output
    modules = [module.name.rstrip("_") for module in pkgutil.iter_modules(commands.__path__) if not module.ispkg]
    assert sorted(re.findall(r"^  ([a-z]+)  ", shown, re.MULTILINE)) == sorted(modules)
    assert re.findall(r"^(For .*):$", shown, re.MULTILINE) == list(SECTIONS)


def test_every_command_and_option_is_explained_in_sentences():
    for command in everything(cli):
        options = [option for option in command.params if isinstance(option, click.Option)]
        for text in (command.help.partition("\n")[0], *(option.help for option in options)):
            assert re.fullmatch(r"[A-Z]\S*( \S+){3,}\.", text or ""), (command.name, text)
            assert "Default:" not in text
