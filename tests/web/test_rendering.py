"""How a page words an error's remedies."""

from review_app.errors import BadInput, Message, Remedy
from review_app.web.rendering import UPLOAD_PREFIX, worded


def test_a_remedy_names_its_control_and_one_without_a_control_is_left_out():
    remedies = Remedy("To name it", "--model", "NAME"), Remedy("To go ahead", "--yes")
    assert (
        worded(BadInput("No model is named.", *remedies))
        == "No model is named. To name it, use the Model box above."
    )


def test_an_uploaded_file_is_named_without_its_temporary_folder():
    assert worded(Message("It is empty.").at(f"{UPLOAD_PREFIX}k3_x/answers1/a.csv")) == "a.csv: It is empty."
