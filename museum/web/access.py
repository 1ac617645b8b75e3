"""Who may ask what: the checks that every request passes, and the headers that every answer carries."""

import asyncio
import secrets
from dataclasses import dataclass
from urllib.parse import quote, urlsplit

from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from museum.visit.orders import MOST_UPLOAD_BYTES
from museum.web.shell import content_policy

_MOST_BODY_BYTES = MOST_UPLOAD_BYTES * 4 // 3 + 2**16  # they travel as base 64
_LOOPBACK_NAMES = ("localhost", "127.0.0.1", "[::1]")
_HEADERS = {
    "Content-Security-Policy": f"{content_policy()}; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-cache",
}


@dataclass(frozen=True)
class Guard:
    """Without a token, only loopback names are served. With one, any name is, to those who have the token."""

    app: ASGIApp
    token: str = ""
    public_url: str = ""  # where a reverse proxy offers the museum; its name and its pages count as our own

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        prefix = self._cookie_path.removesuffix("/")
        if scope["path"].startswith(f"{prefix}/"):  # the proxy may or may not have taken it off
            scope["path"] = scope["path"].removeprefix(prefix)
        request = Request(scope)
        known = request.cookies.get("museum-visitor", "")[:64]
        scope["visitor"] = visitor = known or secrets.token_urlsafe(16)

        has_answered = False

        async def send_with_headers(message: Message) -> None:
            nonlocal has_answered
            if message["type"] == "http.response.start":
                has_answered = True
                headers = MutableHeaders(scope=message)
                headers.update(_HEADERS)
                if not known:
                    headers.append("Set-Cookie", f"museum-visitor={visitor}; {self._cookie_terms}")
            await send(message)

        try:
            await (self._turned_away(request) or self.app)(scope, receive, send_with_headers)
        except asyncio.CancelledError:  # by Ctrl-C at the server, which would report it as a crash
            if not has_answered:
                await JSONResponse({"error": "The museum is closing."}, 503)(scope, receive, send_with_headers)

    @property
    def _cookie_path(self) -> str:
        return urlsplit(self.public_url).path or "/"

    @property
    def _cookie_terms(self) -> str:
        secure = "; Secure" if self.public_url.startswith("https:") else ""
        return f"Path={self._cookie_path}; HttpOnly; SameSite=Lax{secure}"

    def _turned_away(self, request: Request) -> Response | None:
        host, origin = request.headers.get("host", "").lower(), request.headers.get("origin")
        public = urlsplit(self.public_url.lower())
        is_local = host in _LOOPBACK_NAMES or host.rpartition(":")[0] in _LOOPBACK_NAMES
        if not (self.token or is_local or (host and host in (public.netloc, public.hostname))):
            return _refusal(request, "This museum answers only at localhost.")
        if origin is not None and origin.partition("://")[2] != host and origin != f"{public.scheme}://{public.netloc}":
            return _refusal(request, "This request came from another site's page.")
        if self.token and self._is_token(request.query_params.get("token")):
            rest = request.url.remove_query_params("token").query
            same_page = "./" + quote(request.scope["path"].rpartition("/")[2])
            entrance = RedirectResponse(same_page + (rest and f"?{rest}"))
            entrance.headers.append(
                "Set-Cookie", f"museum-token={self.token}; Max-Age={30 * 86400}; {self._cookie_terms}"
            )
            return entrance
        if self.token and not self._is_token(request.cookies.get("museum-token")):
            return _refusal(request, "Open the museum by the whole link that it printed, with its token.")
        return None

    def _is_token(self, given: str | None) -> bool:
        return secrets.compare_digest((given or "").encode(), self.token.encode())


def _refusal(request: Request, reason: str) -> Response:
    is_call = request.scope["path"].startswith("/api/")
    return JSONResponse({"error": reason}, 403) if is_call else PlainTextResponse(reason, 403)


async def body_of(request: Request) -> bytes:
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > _MOST_BODY_BYTES:
            raise HTTPException(413, f"That is more than the gallery's limit of {MOST_UPLOAD_BYTES >> 20} MB of files.")
    return bytes(body)
