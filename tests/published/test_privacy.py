"""By default a publication holds nothing private."""

import pytest

from tests.support import NO_CONTROLS, Item

SETTINGS = f"""# A remark on the client.
guidelines = "Hush-guideline"
{NO_CONTROLS}
[prompt]
system = "Hush-prompt"
"""
PATHS = ["/home/someone/a/tuned.gguf", "C:\\Users\\someone\\b\\tuned.gguf"]


@pytest.fixture(scope="module")
def private(shared_bench):
    bench = shared_bench
    items = [Item(question="Hush-question?", reference="Hush-reference"), Item(question="Hush again?")]
    replies = [{"reply": "Hush-reply", "model_version": "~/someone/ckpt-9"}] * 2
    bench.add(dict.fromkeys([*PATHS, "org/elm"], replies), items, SETTINGS)
    bench.desk.invite("invitee@example.org")
    bench.edit_item("q1", reference="Hush-edit")
    for item in ("q1", "q2"):
        bench.judge(item, "org/elm", "wrong", "Realname", note="Hush-note")
    return bench


def published_text(bench, *options):
    result = bench.command("publish", *options)
    folder = bench.desk.publications()[-1].folder
    assert bench.desk.verify(folder)[0].ok
    return result.stderr, "".join(file.read_text() for file in folder.iterdir())


def test_a_default_publication_holds_no_text_name_address_or_path(private):
    said, text = published_text(private)
    secrets = "Hush", "remark on the client", "Realname", "invitee", "someone", "q2"
    assert [secret for secret in secrets if secret in text] == []
    assert all(name in text for name in ("tuned.gguf (1)", "tuned.gguf (2)", "org/elm", "ckpt-9"))
    assert "A reader will be able to see" in said and "under a pseudonym" in said


def test_names_and_texts_can_be_shown_but_never_invitations_or_paths(private):
    said, text = published_text(private, "--names", "--quote")
    assert all(shown in text for shown in ("Hush-question", "Hush-note", "Hush-guideline", "Realname"))
    assert "invitee" not in text and "someone" not in text
    assert "reviewers' notes" in said
