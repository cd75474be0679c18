import shutil
import subprocess
from pathlib import Path

import pytest

from tests.published.forging import Forgery, verified
from tests.support import NO_CONTROLS, arbiter, files_in, missing_program


@pytest.fixture(scope="module")
def bench(shared_bench):
    return shared_bench


@pytest.fixture(scope="module")
def signed(bench, keys):
    return Path(bench.command("publish", "--sign", keys / "ours").stdout.strip())


@pytest.fixture(scope="module")
def unsigned(bench, keys):
    return bench.desk.publish()


@pytest.fixture(scope="module")
def keys(bench):
    shutil.which("ssh-keygen") or missing_program("OpenSSH")
    bench.add({"ash": ["1"]}, ["1"], NO_CONTROLS)
    for name in ("ours", "theirs"):
        subprocess.run(
            ["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", bench.scratch / name], check=True
        )
    return bench.scratch


def test_only_the_signers_key_passes(bench, keys, signed, unsigned):
    said = arbiter("verify", signed, "--signer", keys / "ours.pub").stdout
    assert "It was signed with the key" in said and "Who made it" not in said
    assert "It is signed by SHA256:" in arbiter("verify", signed).stdout.split("Not proved")[1]
    assert "which is not in" in arbiter("verify", signed, "--signer", keys / "theirs.pub", code=1).stdout
    assert "not signed" in arbiter("verify", unsigned, "--signer", keys / "ours.pub", code=1).stdout
    (keys / "all.pub").write_text((keys / "theirs.pub").read_text() + (keys / "ours.pub").read_text())
    arbiter("verify", signed, "--signer", keys / "all.pub")
    assert bench.desk.verify()[0].ok


def test_openssh_alone_accepts_the_signature(keys, signed):
    (keys / "allowed").write_text(f"publisher {(keys / 'ours.pub').read_text()}")
    command = [
        "ssh-keygen",
        "-Y",
        "verify",
        "-f",
        keys / "allowed",
        "-I",
        "publisher",
        "-n",
        "arbiter-publication",
    ]
    subprocess.run(
        [*command, "-s", signed / "manifest.json.sig"],
        input=(signed / "manifest.json").read_bytes(),
        check=True,
    )


def test_a_resealed_folder_loses_its_signature(keys, signed):
    forgery = Forgery(signed, keys).reseal()
    assert "is not a signature of this manifest.json" in forgery.faults()


def test_what_is_no_key_is_named_and_changes_nothing(bench, keys, unsigned):
    (keys / "notes").write_text("not a key")
    before = files_in(bench.root)
    assert "notes: cannot sign" in bench.command("publish", "--sign", keys / "notes", code=2).stderr
    assert files_in(bench.root) == before
    assert (
        "not an OpenSSH public key" in arbiter("verify", unsigned, "--signer", keys / "notes", code=2).stderr
    )
    assert "name its folder" in bench.command("verify", "--signer", keys / "ours.pub", code=2).stderr


def test_without_openssh_the_scores_still_verify(keys, signed, monkeypatch):
    monkeypatch.setenv("PATH", "")
    assert verified(signed).ok
    assert (
        "Install the OpenSSH client"
        in arbiter("verify", signed, "--signer", keys / "ours.pub", code=1).stderr
    )
