"""The addresses at which the desk is served, and whether they make logins necessary."""

import ipaddress
import os
import secrets
import socket
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Self
from urllib.parse import urlsplit

from review_app.calling.calls import Options
from review_app.desk import Desk
from review_app.errors import BadInput, Refused

Address = ipaddress.IPv4Address | ipaddress.IPv6Address
_LAST_ADDRESS = ".cache/.address"


@dataclass(frozen=True)
class ServerSettings:
    """The options of `arbiter serve`."""

    host: str = "127.0.0.1"
    port: int | None = None
    origins: tuple[str, ...] = ()
    """The public addresses of the desk, as a browser writes them in `Origin`."""
    proxy: Address | None = None
    """The single-sign-on proxy that is trusted to give the visitor's name in `user_header`."""
    user_header: str = "x-forwarded-user"
    model_servers: tuple[str, ...] = ()
    """The Chat Completions servers that a page may ask."""
    token: str = field(
        default_factory=lambda: os.environ.get("ARBITER_TOKEN", "").strip() or secrets.token_urlsafe(24),
        repr=False,
    )
    """It keeps the machine's other users out of a desk that has no logins."""

    @classmethod
    def checked(
        cls,
        desk: Desk,
        host: str,
        port: int | None,
        urls: Sequence[str],
        proxy: str | None,
        user_header: str,
        base_urls: Sequence[str],
    ) -> Self:
        """Return the settings for these options. A desk that others could reach needs a login first."""
        if proxy is not None and as_address(proxy) is None:
            raise BadInput(f"--trust-proxy needs the proxy's IP address, and {proxy!r} is not one.")
        servers = tuple(str(Options(base_url=url).base_url) for url in base_urls)
        settings = cls(
            host, port, tuple(map(origin_of, urls)), as_address(proxy or ""), user_header.lower(), servers
        )
        if settings.is_shared and settings.proxy is None and not desk.people():
            raise Refused(
                "Others could reach the desk there, and it has no login. First run "
                "`arbiter invite YOUR-NAME --role owner`, or name a single-sign-on proxy with --trust-proxy."
            )
        return settings

    @property
    def is_shared(self) -> bool:
        """Whether anyone beyond this machine is meant to reach the desk."""
        return self.proxy is not None or bool(self.origins) or not _is_loopback(self.host)

    def knows_host(self, host_header: str) -> bool:
        """Return whether the desk is served under this name. Refusing others stops DNS rebinding."""
        name = _host_name(f"//{host_header}")
        if _is_loopback(name) or name in map(_host_name, self.origins):
            return True
        if _is_loopback(self.host):
            return False
        return as_address(name) is not None or name in (self.host.lower(), socket.gethostname().lower())

    def knows_origin(self, origin: str, host_header: str) -> bool:
        """Return whether a request with this `Origin` header comes from one of the desk's own pages."""
        return origin.lower() in (*self.origins, *(f"{s}://{host_header.lower()}" for s in ("http", "https")))


def as_address(text: str) -> Address | None:
    """Return the IP address in `text`, or None. An IPv4 address written as IPv6 is returned as IPv4."""
    try:
        address = ipaddress.ip_address(text)
    except ValueError:
        return None
    return getattr(address, "ipv4_mapped", None) or address


def _is_loopback(name: str) -> bool:
    address = as_address(name)
    return name == "localhost" if address is None else address.is_loopback


def _host_name(url: str) -> str:
    try:
        return urlsplit(url).hostname or ""
    except ValueError:
        return ""


def origin_of(url: str) -> str:
    """Return `url` as a browser writes it in `Origin`. An address with a path is refused."""
    scheme, _, place = url.lower().rstrip("/").partition("://")
    if scheme not in ("http", "https") or "/" in place or not _host_name(url):
        raise BadInput(f"--url {url}: give an address with no path, such as https://desk.example.org")
    return f"{scheme}://{place.removesuffix(':443' if scheme == 'https' else ':80')}"


def note_address(desk: Desk, address: str) -> None:
    """Save the desk's `address` for `arbiter invite` to read, unless the workspace does not exist yet."""
    with suppress(OSError):
        (file := desk.workspace / _LAST_ADDRESS).parent.mkdir(exist_ok=True)
        file.write_text(address, encoding="utf-8")


def last_address(desk: Desk) -> str:
    """Return the address at which the desk was last served, or else the default one."""
    with suppress(OSError, UnicodeError, BadInput):
        return origin_of((desk.workspace / _LAST_ADDRESS).read_text(encoding="utf-8"))
    return "http://127.0.0.1:8501"
