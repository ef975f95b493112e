"""A TCP relay on loopback that can delay or cut the line."""

import contextlib
import queue
import socket
import threading
import time


class Proxy:
    def __init__(self, target_port: int, one_way_delay_s: float = 0) -> None:
        self._target_port = target_port
        self._delay_s = one_way_delay_s
        self._listener = socket.create_server(("127.0.0.1", 0))
        self._lock = threading.Lock()
        self._open: list[socket.socket] = []
        self._flowing = threading.Event()
        self._flowing.set()
        self.address = f"127.0.0.1:{self._listener.getsockname()[1]}"
        threading.Thread(target=self._accept, daemon=True).start()

    def stall(self) -> None:
        """Lets nothing through and tells neither end, like a pulled cable."""
        self._flowing.clear()

    def cut(self) -> None:
        """Closes every connection, losing what is on its way. New ones work."""
        with self._lock:
            for connection in self._open:
                with contextlib.suppress(OSError):
                    connection.shutdown(socket.SHUT_RDWR)
                connection.close()
            self._open.clear()
        self._flowing.set()

    def close(self) -> None:
        self._listener.shutdown(socket.SHUT_RDWR)
        self._listener.close()
        self.cut()

    def _accept(self) -> None:
        with contextlib.suppress(OSError):
            while True:
                self._join(self._listener.accept()[0])

    def _join(self, client: socket.socket) -> None:
        try:
            server = socket.create_connection(("127.0.0.1", self._target_port))
        except OSError:
            client.close()
            return
        for source, sink in (client, server), (server, client):
            source.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            line: queue.SimpleQueue[tuple[float, bytes]] = queue.SimpleQueue()
            threading.Thread(target=self._take, args=(source, line), daemon=True).start()
            threading.Thread(target=self._deliver, args=(line, sink), daemon=True).start()
        with self._lock:
            self._open += [client, server]

    def _take(self, source: socket.socket, line: queue.SimpleQueue[tuple[float, bytes]]) -> None:
        with contextlib.suppress(OSError):
            while data := source.recv(1 << 16):
                line.put((time.monotonic() + self._delay_s, data))
        line.put((0, b""))

    def _deliver(self, line: queue.SimpleQueue[tuple[float, bytes]], sink: socket.socket) -> None:
        with contextlib.suppress(OSError):
            while True:
                due, data = line.get()
                time.sleep(max(0, due - time.monotonic()))
                self._flowing.wait()
                if not data:
                    return sink.shutdown(socket.SHUT_RDWR)
                sink.sendall(data)
