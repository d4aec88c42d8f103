import asyncio
import http.server
import importlib
import importlib.util
import threading
import types
import unittest
import urllib.request

from canarygate._current import within
from canarygate._host.requests import HEADER, name_trials_in_requests


class Echo(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(200)
        self.end_headers()
        self.wfile.write(",".join(self.headers.get_all(HEADER, [])).encode())

    def log_message(self, *args): ...


def with_urllib(library, url, headers):
    with urllib.request.urlopen(urllib.request.Request(url, headers=headers)) as response:
        return response.read().decode()


def with_get(library, url, headers):
    return library.get(url, headers=headers).text


def with_async_client(library, url, headers):
    async def get():
        async with library.AsyncClient() as client:
            return (await client.get(url, headers=headers)).text

    return asyncio.run(get())


def with_session(library, url, headers):
    async def get():
        async with library.ClientSession() as session, session.get(url, headers=headers) as response:
            return await response.text()

    return asyncio.run(get())


CLIENTS = [("urllib", with_urllib), ("requests", with_get), ("aiohttp", with_session)]
CLIENTS += [(name, get) for name in ("httpx", "httpx2") for get in (with_get, with_async_client)]


class RequestsTest(unittest.TestCase):
    def serve(self):
        server = http.server.HTTPServer(("127.0.0.1", 0), Echo)
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        self.addCleanup(server.server_close)
        self.addCleanup(server.shutdown)
        return f"http://127.0.0.1:{server.server_port}/"

    def test_each_client_names_the_trial_once_and_only_to_canarygate(self):
        name_trials_in_requests()
        ours, other = self.serve(), self.serve()
        for name, get in CLIENTS:
            with self.subTest(name):
                if not importlib.util.find_spec(name):
                    self.skipTest(f"{name} is not installed")
                library = importlib.import_module(name)
                with within(types.SimpleNamespace(id="t1", url=ours, _check=lambda: None)):
                    self.assertEqual(get(library, ours, {}), "t1")
                    self.assertEqual(get(library, ours, {"Canarygate-Trial": "own"}), "own")
                    self.assertEqual(get(library, other, {}), "")
                self.assertEqual(get(library, ours, {}), "")
