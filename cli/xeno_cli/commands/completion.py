"""xeno-voice completion"""

import click
from click.shell_completion import get_completion_class


@click.command()
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish", "powershell"]))
@click.pass_context
def completion(context: click.Context, shell: str) -> None:
    """Print the script that gives your shell Tab completion.

    For bash, add this to ~/.bashrc:

    \b
    eval "$(xeno-voice completion bash)"

    For PowerShell, add this to the file that $PROFILE names:

    \b
    xeno-voice completion powershell | Out-String | Invoke-Expression
    """
    completer = get_completion_class(shell)
    assert completer
    print(completer(context.find_root().command, {}, "xeno-voice", "_XENO_VOICE_COMPLETE").source())
