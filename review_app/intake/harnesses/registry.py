"""The harnesses whose logs are recognised. Each is a module here that has a `HARNESS`."""

from importlib import import_module

from review_app.intake.harnesses.harness import Harness

_MODULES = (
    "inspect_ai",
    "lm_eval",
    "promptfoo",
    "kaggle",
    "openai_batch",
    "anthropic_batch",
    "gemini_batch",
    "deepeval",
    "helm",
    "openai_evals",
    "opencompass",
    "lighteval",
)
HARNESSES: list[Harness] = [import_module(f"{__package__}.{name}").HARNESS for name in _MODULES]
