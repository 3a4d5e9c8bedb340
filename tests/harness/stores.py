"""Azurite, and a stand-in for Google Cloud Storage. Each is reached through a `Site`, which a test can spoil."""

import base64
import hmac
import socket
import subprocess
import time
import uuid
import zlib
from dataclasses import replace
from http.client import HTTPConnection
from urllib.parse import quote, urlencode

import pytest

from harness.binary import PATIENCE_SECONDS
from harness.web import file_reply, forward, json_reply, offline_environment, serve

PAGE_SIZE = 3
AZURE_ACCOUNT = "tieout"
AZURE_KEY = base64.b64encode(b"an-azure-secret-of-the-tests").decode()


class Store:
    def upload(self, folder, prefix):
        for path in folder.rglob("*"):
            if path.is_file():
                self.put(f"{prefix}/{path.relative_to(folder)}", path.read_bytes())


class GoogleStore(Store):
    """Follows the documented JSON API: objects.get and objects.list, and the token endpoint of OAuth."""

    secret = "a-google-secret-of-the-tests"

    def __init__(self):
        self.objects, self.tokens, self.site = {}, {self.secret}, None

    def url(self, key):
        return f"gs://lake/{key}"

    def put(self, key, content):
        self.objects[key] = content

    def environment(self, **settings):
        login = settings or {"GOOGLE_OAUTH_ACCESS_TOKEN": self.secret}
        return offline_environment(STORAGE_EMULATOR_HOST=self.site.url, **login)

    def expired_environment(self):
        self.tokens.clear()
        return self.environment()

    def describe(self, key):
        return {"name": key, "size": str(len(self.objects[key])), "generation": str(zlib.crc32(self.objects[key]))}

    def page(self, query):
        prefix, found = query.get("prefix", ""), set()
        for key in self.objects:
            if key.startswith(prefix):
                first, slash, _ = key.removeprefix(prefix).partition("/")
                found.add(prefix + first + slash if "delimiter" in query else key)
        rest = sorted(name for name in found if name > query.get("pageToken", ""))
        names = rest[:PAGE_SIZE]
        return {
            "items": [self.describe(name) for name in names if name in self.objects],
            "prefixes": [name for name in names if name not in self.objects],
        } | ({"nextPageToken": names[-1]} if len(rest) > PAGE_SIZE else {})

    def answer(self, request):
        if request.path.endswith("/token"):
            token = f"{self.secret}-{uuid.uuid4()}"
            self.tokens.add(token)
            return json_reply({"access_token": token, "expires_in": 3599, "token_type": "Bearer"})
        if request.token not in self.tokens:
            return json_reply({"error": {"code": 401, "message": f"Invalid Credentials: {request.token}"}}, 401)
        if request.path == "/storage/v1/b/lake/o":
            return json_reply(self.page(request.query))
        key = request.path.removeprefix("/storage/v1/b/lake/o/")
        if key not in self.objects:
            return json_reply({"error": {"code": 404, "message": "Not found"}}, 404)
        if request.query.get("alt") != "media":
            return json_reply(self.describe(key))
        reply = file_reply(request, self.objects[key])
        reply.headers["x-goog-generation"] = self.describe(key)["generation"]
        return reply


def account_sas(expiry="2099-01-01T00:00:00Z"):
    fields = {"sp": "rwlc", "ss": "b", "srt": "sco", "st": "", "se": expiry, "sip": "", "spr": "", "sv": "2022-11-02"}
    signed = "\n".join([AZURE_ACCOUNT, *fields.values(), "", ""])
    signature = hmac.digest(base64.b64decode(AZURE_KEY), signed.encode(), "sha256")
    return urlencode({name: value for name, value in fields.items() if value} | {"sig": base64.b64encode(signature)})


class AzureStore(Store):
    def __init__(self, endpoint):
        self.endpoint, self.container, self.site = endpoint, f"test-{uuid.uuid4().hex[:12]}", None
        self.secret = account_sas().rpartition("=")[2]
        self.create("?restype=container&", b"")

    def create(self, route, content):
        server = HTTPConnection(self.endpoint.removeprefix("http://"))
        target = f"/{AZURE_ACCOUNT}/{self.container}{route}{account_sas()}"
        server.request("PUT", target, content, {"x-ms-blob-type": "BlockBlob"})
        answer = server.getresponse()
        assert answer.status == 201, answer.read()
        server.close()

    def url(self, key):
        return f"abfss://{self.container}@{AZURE_ACCOUNT}.dfs.core.windows.net/{key}"

    def put(self, key, content):
        self.create(f"/{quote(key)}?", content)

    def environment(self, **settings):
        place = {"AZURE_STORAGE_SERVICE_ENDPOINT": f"{self.site.url}/{AZURE_ACCOUNT}"}
        login = settings or {"AZURE_STORAGE_SAS_TOKEN": account_sas()}
        return offline_environment(AZURE_STORAGE_ACCOUNT=AZURE_ACCOUNT, **place | login)

    def expired_environment(self):
        expired = account_sas("2020-01-01T00:00:00Z")
        self.secret = expired.rpartition("=")[2]
        return self.environment(AZURE_STORAGE_SAS_TOKEN=expired)

    def answer(self, request):
        # A key signs the whole query, so only the listings of a SAS can be given small pages.
        if request.query.get("comp") == "list" and "sig" in request.query:
            request = replace(request, target=f"{request.target}&maxresults={PAGE_SIZE}")
        return forward(request, self.endpoint)


@pytest.fixture(scope="session")
def azurite(tmp_path_factory):
    folder = tmp_path_factory.mktemp("azurite")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = ["setpriv", "--pdeathsig", "KILL", "azurite-blob", "--blobHost", "127.0.0.1", "--blobPort", str(port)]
    command += ["--inMemoryPersistence", "--disableTelemetry", "--skipApiVersionCheck", "--silent"]
    settings = offline_environment(AZURITE_ACCOUNTS=f"{AZURE_ACCOUNT}:{AZURE_KEY}")
    log = folder / "log"
    with (
        log.open("wb") as output,
        subprocess.Popen(command, cwd=folder, env=settings, stdout=output, stderr=output) as server,
    ):
        try:
            deadline = time.monotonic() + PATIENCE_SECONDS
            while "successfully listens" not in log.read_text():
                assert server.poll() is None, log.read_text()
                assert time.monotonic() < deadline, log.read_text()
                time.sleep(0.05)
            yield f"http://127.0.0.1:{port}"
        finally:
            server.kill()


@pytest.fixture
def azure(azurite):
    made = AzureStore(azurite)
    with serve(made.answer) as made.site:
        yield made


@pytest.fixture
def google():
    made = GoogleStore()
    with serve(made.answer) as made.site:
        yield made


@pytest.fixture(params=["google", "azure"])
def store(request):
    return request.getfixturevalue(request.param)
