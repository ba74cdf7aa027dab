"""xeno-voice devices"""

import click

from xeno_cli import terminal
from xeno_cli.commands.shared import options


@click.command()
@options.as_json
def devices(as_json: bool) -> int:
    """List the sound devices that --device can name."""
    import json
    from dataclasses import asdict

    from xeno_voice.plain_text import columns
    from xeno_voice.sound import device

    found = device.devices()
    if as_json:
        print(json.dumps(list(map(asdict, found))))
    elif found:
        rows = [(d.index, d.name, min(2, d.channels), d.rate, "default" if d.is_default else "") for d in found]
        for line in columns(("Number", "Name", "Channels", "Hz", ""), rows):
            terminal.say(line)
    else:
        terminal.say(
            "There is no sound device. Connect one, or start the sound server; until then, sound goes to a WAV."
        )
    return 0
