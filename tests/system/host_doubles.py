"""Many endpoints on loopback that answer as a host did, or hang. Real daemons would not fit by the thousand."""
import asyncio
import json
import resource
import ssl
import threading
from typing import Any


class HostDoubles:
    """`documents` maps a name under /api/v1/ to its answer, as JSON or as bytes, and may be changed while they run."""

    def __init__(self, documents: dict[str, Any], tls: ssl.SSLContext | None = None) -> None:
        resource.setrlimit(resource.RLIMIT_NOFILE, (resource.getrlimit(resource.RLIMIT_NOFILE)[1],) * 2)
        self.bodies: dict[bytes, bytes] = {}
        self.answer_with(documents)
        self.tls = tls
        self.connections = 0
        self.bodies_sent = 0
        self.unchanged = 0
        self.ignores_etags = False
        self.servers: list[asyncio.Server] = []
        self.loop = asyncio.new_event_loop()
        self.thread = threading.Thread(target=self.loop.run_forever, daemon=True)
        self.thread.start()

    def answer_with(self, documents: dict[str, Any]) -> None:
        self.bodies = {**self.bodies, **{name.encode(): body if isinstance(body, bytes) else json.dumps(body).encode()
                                         for name, body in documents.items()}}

    def add(self, hangs: bool = False) -> str:
        """Returns the new endpoint's URL."""
        opening = asyncio.start_server(self.hang if hangs else self.serve, "127.0.0.1", 0, ssl=self.tls)
        self.servers.append(asyncio.run_coroutine_threadsafe(opening, self.loop).result())
        return f"{'https' if self.tls else 'http'}://127.0.0.1:{self.servers[-1].sockets[0].getsockname()[1]}"

    async def hang(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        try:
            await reader.read()
        except (OSError, asyncio.CancelledError):
            pass
        writer.close()

    async def serve(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self.connections += 1
        try:
            while request := await reader.readuntil(b"\r\n\r\n"):
                body = self.bodies[request.split()[1].rsplit(b"/", 1)[1]]
                etag = b'"%x"' % hash(body)
                if etag in request and not self.ignores_etags:
                    self.unchanged += 1
                    writer.write(b"HTTP/1.1 304 Not Modified\r\n\r\n")
                else:
                    self.bodies_sent += 1
                    head = b"HTTP/1.1 200 OK\r\nETag: %s\r\nContent-Length: %d\r\n\r\n" % (etag, len(body))
                    writer.write(head + body)
        except (OSError, asyncio.IncompleteReadError, asyncio.CancelledError):
            writer.close()

    def close(self) -> None:
        async def end() -> None:
            for server in self.servers:
                server.close()
            tasks = asyncio.all_tasks() - {asyncio.current_task()}
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks)
        asyncio.run_coroutine_threadsafe(end(), self.loop).result()
        self.loop.call_soon_threadsafe(self.loop.stop)
        self.thread.join()
        self.loop.close()
