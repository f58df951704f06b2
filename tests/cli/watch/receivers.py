"""Outside judges of what `wrapsmith watch` sends. Each prints JSON.

receivers.py smtp FILE   serves on loopback, prints its port, and adds each mail to FILE
receivers.py smtps FILE  likewise over TLS, with server.crt and server.key; so does starttls
receivers.py feed FILE   prints the id, title and text of each entry
"""

import asyncio
import email
import email.policy
import json
import logging
import ssl
import sys
from importlib import import_module
from pathlib import Path
from typing import Any


class Inbox:
    def __init__(self, file: Path) -> None:
        self.file = file

    async def handle_DATA(self, _server: object, _session: object, envelope: Any) -> str:
        message: Any = email.message_from_bytes(envelope.content, policy=email.policy.default)
        mail = {
            "id": message["Message-ID"],
            "title": message["Subject"],
            "text": message.get_body(("plain",)).get_content(),
            "attached": [part.get_content() for part in message.iter_attachments()],
            "to": envelope.rcpt_tos,
            "headers": message.keys(),
        }
        with self.file.open("a", encoding="utf-8") as lines:
            print(json.dumps(mail), file=lines)
        return "250 OK"


async def serve_smtp(mode: str, file: Path) -> None:
    smtp = import_module("aiosmtpd.smtp")
    logging.getLogger("mail.log").setLevel(logging.ERROR if mode == "smtp" else logging.CRITICAL)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    if mode != "smtp":
        tls.load_cert_chain("server.crt", "server.key")

    def check(*arguments: Any) -> Any:
        return smtp.AuthResult(success=arguments[-1].password == b"open-sesame", handled=False)

    def session() -> Any:
        options = {"authenticator": check, "auth_require_tls": False, "hostname": "localhost"}
        if mode == "starttls":
            options |= {"tls_context": tls, "require_starttls": True}
        return smtp.SMTP(Inbox(file), **options)

    loop = asyncio.get_running_loop()
    server = await loop.create_server(session, "127.0.0.1", 0, ssl=tls if mode == "smtps" else None)
    print(server.sockets[0].getsockname()[1], flush=True)
    # It ends when the test that started it lets go of its input.
    await asyncio.to_thread(sys.stdin.read)


def read_feed(file: Path) -> None:
    feed = import_module("feedparser").parse(file.read_bytes())
    if feed.bozo or feed.version != "atom10" or not feed.feed.updated_parsed:
        sys.exit(f"not a well-formed Atom feed: {feed.get('bozo_exception')}")
    for entry in reversed(feed.entries):
        print(json.dumps({"id": entry.id, "title": entry.title, "text": entry.content[0].value}))


if __name__ == "__main__":
    if sys.argv[1] == "feed":
        read_feed(Path(sys.argv[2]))
    else:
        asyncio.run(serve_smtp(sys.argv[1], Path(sys.argv[2])))
