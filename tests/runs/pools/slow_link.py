"""A proxy on 127.0.0.1 that passes so many bytes a second each way, over all its connections."""

import socket
import threading
import time
from contextlib import suppress


class SlowLink:
    def __init__(self, address, bytes_a_second):
        self._port, self._rate = int(address.rpartition(":")[2]), bytes_a_second
        self._listener = socket.create_server(("127.0.0.1", 0))
        self._sockets = [self._listener]
        self._turns = {"up": threading.Lock(), "down": threading.Lock()}
        self.address = f"tcp://127.0.0.1:{self._listener.getsockname()[1]}"
        self.passed = {"up": 0, "down": 0}
        self.stalls_after = float("inf")  # bytes down; its connections then stay open

    def __enter__(self):
        threading.Thread(target=self._accept, daemon=True).start()
        return self

    def __exit__(self, *_):
        for each in self._sockets:
            with suppress(OSError):
                each.shutdown(socket.SHUT_RDWR)
            each.close()

    def _accept(self):
        with suppress(OSError):
            while True:
                near = self._listener.accept()[0]
                far = socket.create_connection(("127.0.0.1", self._port))
                self._sockets += [near, far]
                for way in ((near, far, "up"), (far, near, "down")):
                    threading.Thread(target=self._pass_on, args=way, daemon=True).start()

    def _pass_on(self, source, target, way):
        with suppress(OSError):
            while data := source.recv(16_384):
                if self.passed["down"] > self.stalls_after:
                    return
                with self._turns[way]:
                    time.sleep(len(data) / self._rate)
                    self.passed[way] += len(data)
                target.sendall(data)
            target.shutdown(socket.SHUT_WR)
