"""A made-up application with the benchmark's interface. Its page stores whether a lamp is on."""
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer as ThreadedHTTPServer

state = b'{"lamp": "not stored"}'


class AppHandler(SimpleHTTPRequestHandler):
    def do_PUT(self):
        global state
        state = self.rfile.read(int(self.headers["Content-Length"]))
        self.answer(b"{}")

    def do_GET(self):
        if self.path == "/api/state":
            self.answer(state)
        else:
            super().do_GET()

    def answer(self, body):
        self.send_response(200)
        self.end_headers()
        self.wfile.write(body)
