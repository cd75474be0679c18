"""Messages are the command's too. Where one says what to type, the page has a control for it."""

import re

_FOR_THE_COMMAND = re.compile(
    r"(?:Say|If|Look|Bring|To keep only|Give the publisher's) .*(?:--[a-z]|`arbiter )"
)
_IN_PAGE_WORDS = {
    r"with --items(?: FILE)?": "under Items, above",
    r"name [\w ]+ with --column reference=HEADER": "choose the references' column",
    r", or lies outside that file's folder": ": add it under Scans and PDFs",
    r"with --column (\w+)=-": r"by choosing No column as the \1",
    r"Say --model NAME(, or .*|\.)": "You can name it above.",
    r"^--model": "Naming the model",
    r"add --again": "tick Ask anew",
    r"The same command asks": "Asking again asks only",
    r"with --price IN OUT": "under More options",
    r"a lower --concurrency": "fewer calls at a time",
    r", and --base-url, which": ", and the server's address, which",
    r"with --model": "above",
    r"^--encoding: ": "",
    r"Else give it another id\.": "",
}


def in_page_words(message: str) -> str:
    for option, words in _IN_PAGE_WORDS.items():
        message = re.sub(option, words, message)
    sentences = re.split(r"(?<=\.) (?=[A-Z])", message)
    return " ".join(sentence for sentence in sentences if not _FOR_THE_COMMAND.match(sentence)).strip()
