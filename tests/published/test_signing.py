import shutil
import subprocess

import pytest

from tests.published.forging import Forgery, verified
from tests.support import NO_CONTROLS, arbiter, files_in, missing_program


@pytest.fixture
def keys(bench):
    shutil.which("ssh-keygen") or missing_program("OpenSSH")
    bench.add({"ash": ["1"]}, ["1"], NO_CONTROLS)
    for name in ("ours", "theirs"):
        subprocess.run(
            ["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", bench.scratch / name], check=True
        )
    return bench.scratch


def test_only_the_signers_key_passes(bench, keys):
    folder = bench.command("publish", "--sign", keys / "ours").stdout.strip()
    said = arbiter("verify", folder, "--signer", keys / "ours.pub").stdout
    assert "It was signed with the key" in said and "Who made it" not in said
    assert "It is signed by SHA256:" in arbiter("verify", folder).stdout.split("Not proved")[1]
    assert "which is not in" in arbiter("verify", folder, "--signer", keys / "theirs.pub", code=1).stdout
    assert (
        "not signed" in arbiter("verify", bench.desk.publish(), "--signer", keys / "ours.pub", code=1).stdout
    )
    (keys / "all.pub").write_text((keys / "theirs.pub").read_text() + (keys / "ours.pub").read_text())
    arbiter("verify", folder, "--signer", keys / "all.pub")
    assert bench.desk.verify()[0].ok


def test_openssh_alone_accepts_the_signature(bench, keys):
    folder = bench.desk.publish(sign=keys / "ours")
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
        [*command, "-s", folder / "manifest.json.sig"],
        input=(folder / "manifest.json").read_bytes(),
        check=True,
    )


def test_a_resealed_folder_loses_its_signature(bench, keys):
    forgery = Forgery(bench.desk.publish(sign=keys / "ours"), keys).reseal()
    assert "is not a signature of this manifest.json" in forgery.faults()


def test_what_is_no_key_is_named_and_changes_nothing(bench, keys):
    (keys / "notes").write_text("not a key")
    before = files_in(bench.root)
    assert "notes: cannot sign" in bench.command("publish", "--sign", keys / "notes", code=2).stderr
    assert files_in(bench.root) == before
    assert (
        "not an OpenSSH public key"
        in arbiter("verify", bench.desk.publish(), "--signer", keys / "notes", code=2).stderr
    )
    assert "name its folder" in bench.command("verify", "--signer", keys / "ours.pub", code=2).stderr


def test_without_openssh_the_scores_still_verify(bench, keys, monkeypatch):
    folder = bench.desk.publish(sign=keys / "ours")
    monkeypatch.setenv("PATH", "")
    assert verified(folder).ok
    assert (
        "Install the OpenSSH client"
        in arbiter("verify", folder, "--signer", keys / "ours.pub", code=1).stderr
    )
