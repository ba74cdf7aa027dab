import math
import threading

from xeno_voice.live.inbox import Arrival, Inbox


def test_the_oldest_is_the_next_to_be_taken():
    inbox = Inbox()
    for at in (1.0, 2.0):
        inbox.put(Arrival([], at=at))
    assert [(inbox.oldest(), inbox.get().at) for _ in range(2)] == [(1, 1), (2, 2)]
    assert inbox.oldest() == math.inf


def test_clearing_frees_a_reader_that_waits_for_room():
    inbox = Inbox(1)
    inbox.put(Arrival([], at=1.0))
    threading.Thread(target=inbox.put, args=(Arrival([], at=2.0),), daemon=True).start()
    inbox.clear()
    assert inbox.get(timeout=30).at == 2
    assert inbox.oldest() == math.inf
