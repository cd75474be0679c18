"""The version of everything that Arbiter stores or exports."""

from review_app.errors import BadInput

FORMAT_VERSION = 1


def require_known_format(found: object, what: object) -> None:
    if not isinstance(found, int) or isinstance(found, bool) or found < 1:
        raise BadInput(f"{what} has no valid format version")
    if found > FORMAT_VERSION:
        raise BadInput(
            f"{what} has format version {found}, and this Arbiter reads up to {FORMAT_VERSION}. "
            "Upgrade arbiter-desk to open it."
        )
