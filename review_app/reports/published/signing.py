"""Signatures on a publication's manifest, made and checked by OpenSSH."""

import re
import shutil
import subprocess
import tempfile
from pathlib import Path

from review_app.errors import BadInput, Refused
from review_app.reports.published.folder import SIGNATURE_FILE
from review_app.store.manifest import MANIFEST

NAMESPACE = "arbiter-publication"
_FINGERPRINT = re.compile(r"SHA256:\S+")


def is_available() -> bool:
    return shutil.which("ssh-keygen") is not None


def sign(folder: Path, key: Path) -> None:
    """OpenSSH asks for a passphrase itself, and takes a public key to mean its private half in the agent."""
    done = _ssh_keygen("-Y", "sign", "-q", "-n", NAMESPACE, "-f", key.absolute(), folder / MANIFEST)
    if done.returncode:
        cause = done.stderr.strip().rpartition("\n")[2]
        raise BadInput.at(key, None, f"cannot sign with this key: {cause}")


def signed_by(folder: Path) -> str | None:
    """The fingerprint of the key that signed the manifest. None if the signature does not hold."""
    with (folder / MANIFEST).open("rb") as manifest:
        signature = (folder / SIGNATURE_FILE).absolute()
        done = _ssh_keygen(
            "-Y", "check-novalidate", "-n", NAMESPACE, "-s", signature, given=manifest.fileno()
        )
    found = _FINGERPRINT.search(done.stdout)
    return found[0] if found and not done.returncode else None


def fingerprints(public_key: Path) -> set[str]:
    """Of each key in the file: a forge lists all of a person's keys in one."""
    with tempfile.TemporaryDirectory() as scratch:
        # A copy, since OpenSSH would look beside the file for another key.
        done = _ssh_keygen("-l", "-E", "sha256", "-f", shutil.copyfile(public_key, Path(scratch, "key.pub")))
    if done.returncode:
        raise BadInput.at(public_key, None, "this is not an OpenSSH public key, such as id_ed25519.pub")
    return {found[0] for line in done.stdout.splitlines() if (found := _FINGERPRINT.search(line))}


def _ssh_keygen(*arguments: str | Path, given: int | None = None) -> subprocess.CompletedProcess[str]:
    if not is_available():
        raise Refused("Signatures need ssh-keygen, from OpenSSH 8.1 or later. Install the OpenSSH client.")
    command = ["ssh-keygen", *arguments]
    return subprocess.run(command, stdin=given, capture_output=True, text=True, errors="replace", check=False)
