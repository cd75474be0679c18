"""What a stranger who has read the code can do to a published folder."""

import hashlib
import json
import shutil
import uuid

from review_app import Desk
from review_app.ledger.events import event_hash
from tests.support import parse_jsonl, write_jsonl


def verified(folder, **options):
    """As somebody with no workspace."""
    with Desk(folder.parent / "nowhere") as stranger:
        return stranger.verify(folder, **options)[0]


def sha256(content):
    return hashlib.sha256(content).hexdigest()


class Forgery:
    def __init__(self, original, scratch):
        self.folder = shutil.copytree(original, scratch / uuid.uuid4().hex, copy_function=shutil.copyfile)

    def replace(self, name, old, new):
        before = (self.folder / name).read_bytes()
        assert old.encode() in before
        (self.folder / name).write_bytes(before.replace(old.encode(), new.encode()))

    def edit(self, name, change):
        """`change` alters the parsed file in place."""
        path = self.folder / name
        lines, text = name.endswith(".jsonl"), path.read_text(encoding="utf-8")
        change(content := parse_jsonl(text) if lines else json.loads(text))
        if lines:
            write_jsonl(path, content)
        else:
            path.write_text(json.dumps(content), encoding="utf-8")

    def mend_manifest(self):
        def mend(manifest):
            present = (name for name in manifest["files"] if (self.folder / name).exists())
            manifest["files"] = {name: sha256((self.folder / name).read_bytes()) for name in present}
            lines = (self.folder / "audit.jsonl").read_bytes().splitlines(keepends=True)
            manifest["log_hash"] = sha256(b"".join(lines[: manifest["ledger_count"]]))

        self.edit("manifest.json", mend)

    def reseal(self):
        """Mend every hash up to the head, so that only recomputing can tell."""
        self.mend_manifest()
        *earlier, last, closing = (self.folder / "audit.jsonl").read_bytes().splitlines(keepends=True)
        event = json.loads(last) | {"publication_hash": sha256((self.folder / "manifest.json").read_bytes())}
        event["hash"] = event_hash(event)
        end = f"{json.dumps(event)}\n{json.dumps(json.loads(closing) | {'head': event['hash']})}\n"
        (self.folder / "audit.jsonl").write_bytes(b"".join(earlier) + end.encode())
        return self

    def faults(self, **options):
        return "\n".join(verified(self.folder, **options).faults)
