"""OpenSSH makes and checks the signature on a publication's manifest."""

import re
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import BinaryIO

from review_app.errors import BadInput, Refused
from review_app.reports.published.folder import SIGNATURE_FILE
from review_app.store.manifest import MANIFEST

NAMESPACE = "arbiter-publication"
_FINGERPRINT = re.compile(r"SHA256:\S+")


def is_available() -> bool:
    """Return whether OpenSSH is installed."""
    return shutil.which("ssh-keygen") is not None


def sign(folder: Path, key: Path) -> None:
    """Sign the folder's manifest with this key.

    OpenSSH asks for a passphrase itself. Given a public key, it uses the private half in the SSH agent.
    """
    done = _ssh_keygen("-Y", "sign", "-q", "-n", NAMESPACE, "-f", key.absolute(), folder / MANIFEST)
    if done.returncode:
        cause = done.stderr.strip().rpartition("\n")[2]
        raise BadInput.at(key, None, f"cannot sign with this key: {cause}")


def signed_by(folder: Path) -> str | None:
    """Return the fingerprint of the key that signed the manifest, or None if the signature is invalid."""
    with (folder / MANIFEST).open("rb") as manifest:
        signature = (folder / SIGNATURE_FILE).absolute()
        done = _ssh_keygen("-Y", "check-novalidate", "-n", NAMESPACE, "-s", signature, stdin=manifest)
    found = _FINGERPRINT.search(done.stdout)
    return found[0] if found and not done.returncode else None


def fingerprints(public_key: Path) -> set[str]:
    """Return the fingerprint of each key in the file. A Git host lists all of a person's keys in one."""
    with tempfile.TemporaryDirectory() as scratch:
        # It gets a copy, since OpenSSH would look beside the file for another key.
        done = _ssh_keygen("-l", "-E", "sha256", "-f", shutil.copyfile(public_key, Path(scratch, "key.pub")))
    if done.returncode:
        raise BadInput.at(public_key, None, "this is not an OpenSSH public key, such as id_ed25519.pub")
    return {found[0] for line in done.stdout.splitlines() if (found := _FINGERPRINT.search(line))}


def _ssh_keygen(*arguments: str | Path, stdin: BinaryIO | None = None) -> subprocess.CompletedProcess[str]:
    if not is_available():
        raise Refused("Signatures need ssh-keygen, from OpenSSH 8.1 or later. Install the OpenSSH client.")
    command = ["ssh-keygen", *arguments]
    return subprocess.run(command, stdin=stdin, capture_output=True, text=True, errors="replace", check=False)
