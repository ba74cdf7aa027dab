"""Commands that are watched, hindered or killed between any two of their steps on the disk."""

import itertools
import os
import signal
import sys
import traceback

from xeno_voice import VoiceError

CHANGES = ("open", "os.rename", "os.remove", "os.link", "ctypes.dlsym")


def watched(work, watch):
    """Works in another process, which calls `watch` before each step. Gives its exit status, which is 1 for a bug."""
    if child := os.fork():
        return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    status = 1
    try:
        sys.addaudithook(lambda event, details: event in CHANGES and watch(event, details))
        work()
        status = 0
    except VoiceError:
        status = 2
    except Exception:
        traceback.print_exc()
    finally:
        os._exit(status)


def killed_at(step):
    steps = itertools.count()

    def watch(event, details):
        if (event != "open" or details[2] & os.O_CREAT) and next(steps) == step:
            os.kill(os.getpid(), signal.SIGKILL)

    return watch


def seen(out):
    """What a game or an engine sees, to which hidden files are nothing."""
    files = {path.relative_to(out).as_posix(): path for path in out.rglob("*") if path.is_file()}
    return {name: path.read_bytes() for name, path in files.items() if not name.startswith(".")}
