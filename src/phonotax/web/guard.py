"""What the page refuses before any route sees the request."""

from dataclasses import dataclass

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from phonotax import limits

LOOPBACK = "127.0.0.1"
TOO_LARGE = (
    f"The page takes up to {limits.UPLOAD_BYTES // 10**6} MB at a time. "
    "For a larger file, use the command line."
)
_ON_EVERY_ANSWER = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; base-uri 'none'; "
    "style-src 'self' 'unsafe-inline'; form-action 'self'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-cache",
}


@dataclass(frozen=True)
class Guard:
    app: ASGIApp

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_ON_EVERY_ANSWER)
            await send(message)

        refusal = _refusal(scope) if scope["type"] == "http" else None
        answer = JSONResponse({"error": refusal[1]}, refusal[0]) if refusal else self.app
        await answer(scope, receive, with_headers)


def _refusal(scope: Scope) -> tuple[int, str] | None:
    """Another site can point its own name at this machine, or have a browser post a form here."""
    headers = Headers(scope=scope)
    host = headers.get("host", "").lower()
    name, _, port = host.partition(":")
    if name not in (LOOPBACK, "localhost") or (port or "80") != str(scope["server"][1]):
        return 403, "Open the page at the address that phonotax serve printed."
    foreign = headers.get("sec-fetch-site") in ("cross-site", "same-site")
    followed_link = scope["method"] == "GET" and headers.get("sec-fetch-dest") == "document"
    own = f"http://{host}"
    if headers.get("origin", own) != own or (foreign and not followed_link):
        return 403, "The page answers no other site."
    length = headers.get("content-length", "0")
    if "transfer-encoding" in headers or not length.isdecimal():
        return 411, "A request must state its length."
    return (413, TOO_LARGE) if int(length) > limits.UPLOAD_BYTES else None
