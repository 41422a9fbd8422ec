"""A server with OpenAI's interface, whose replies a test writes."""

import json
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from types import SimpleNamespace

SMALL_LLM = "HuggingFaceTB/SmolLM2-135M-Instruct"


def completion(text, finish_reason="stop"):
    return 200, {"choices": [{"message": {"content": text}, "finish_reason": finish_reason}]}


@contextmanager
def chat_server(reply, models=("one",)):
    """`reply` is given the user's message. It returns text, or a status and a body."""
    seen = SimpleNamespace(messages=[], bodies=[], keys=[])

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.answer(200, {"data": [{"id": each} for each in models]})

        def do_POST(self):
            seen.bodies.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            seen.messages.append(seen.bodies[-1]["messages"][-1]["content"])
            seen.keys.append(self.headers["Authorization"])
            given = reply(seen.messages[-1])
            self.answer(*(completion(given) if isinstance(given, str) else given))

        def answer(self, status, body):
            self.send_response(status)
            self.end_headers()
            self.wfile.write(body if isinstance(body, bytes) else json.dumps(body).encode())

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        seen.url = f"http://127.0.0.1:{server.server_port}"
        try:
            yield seen
        finally:
            server.shutdown()


def by_request(**replies):
    """Gives the reply whose name is in the request that follows the transcript."""

    def reply(message):
        request = message.rpartition("</transcript>")[2]
        return next((text for word, text in replies.items() if word in request), "None")

    return reply
