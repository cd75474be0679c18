"""Whether the logs of a harness's installed version are read rightly.

    python -m venv env && env/bin/pip install lm-eval  # or inspect-ai, or kaggle-benchmarks 'hishel<2'
    python measure/harnesses.py lm-eval env/bin/python [--keep FOLDER]

The harness runs its stock tasks and options on invented items against a dummy model, offline. Each log is
then added to a workspace of its own. Exits 1 where one is refused, has another number of answers, lacks a
reference, is warned of, or has an answer that the scorer and the harness's exact score sort differently.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import zlib
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import Any

ITEMS = 4
"""In each log. A log's folder is named `WHAT.CALLS`, by the calls that it holds on each item."""
PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="
HILLS = ["Ibo", "the long ridge of Tarn", "Vell", "Orvane Moor"]


def write_inspect(top: Path) -> None:
    names = ("", ".dataset", ".model", ".solver", ".scorer", ".agent")
    core, data, models, solvers, scorers, agents = (import_module(f"inspect_ai{name}") for name in names)

    def run(name: str, samples: Any, solver: Any, scorer: Any, reply: str = "2", **options: Any) -> Any:
        def answer(messages: Any, tools: Any, *_: Any) -> Any:
            made = models.ModelOutput
            output = (
                made.for_tool_call("ash", "submit", {"answer": reply})
                if tools
                else made.from_content("ash", reply)
            )
            output.usage = models.ModelUsage()  # Or the mock would fetch a tokenizer.
            return output

        task = core.Task(dataset=samples, solver=solver, scorer=scorer, name="hills")
        model = models.get_model("mockllm/ash", custom_outputs=answer, memoize=False)
        call = core.eval_set if name.startswith("set") else core.eval
        return call(task, model=model, log_dir=str(top / name), display="none", **options)

    def choices(target: Callable[[int], Any], seed: int | None = None) -> Any:
        made = data.MemoryDataset(
            [data.Sample(f"Hill {n}?", list(HILLS), target(n), id=n + 1) for n in range(ITEMS)]
        )
        if seed is not None:
            made.shuffle_choices(seed)
        return made

    def sums(shown: Callable[[str], Any] = str) -> Any:
        return [data.Sample(shown(f"{n} + 1?"), target=str(n + 1)) for n in range(ITEMS)]

    def pictured(question: str) -> Any:
        image = models.ContentImage(image=f"data:image/png;base64,{PIXEL}")
        return [models.ChatMessageUser(content=[image, models.ContentText(text=question)])]

    ask, match, pick, choice = solvers.generate, scorers.match, solvers.multiple_choice, scorers.choice
    run("plain.1", sums(), ask(), match())
    run("json.2", sums(), ask(), match(), epochs=2, log_format="json")
    run("set.1", sums(), ask(), match())
    run("image.1", sums(pictured), ask(), match())
    run("thought.1", sums(), [solvers.chain_of_thought(), ask()], scorers.answer("line"), "So.\nANSWER: 2")
    run("basic-agent.1", sums(), solvers.basic_agent(), match())
    run("react.1", sums(), agents.react(submit=agents.AgentSubmit(answer_only=True)), match())
    run("shuffled-by-solver.1", choices("ABCD".__getitem__), pick(shuffle=True), choice(), "ANSWER: B")
    several = choices(lambda n: ["A", "BCDB"[n]])
    run("several-correct.1", several, pick(multiple_correct=True), choice(), "ANSWER: A, B")
    for seed in (1, 2, 3):
        run("shuffled-data.3", choices("ABCD".__getitem__, seed), pick(), choice(), "ANSWER: B")
    for effort in ("low", "high"):
        run("effort.2", sums(), ask(), match(), reasoning_effort=effort)


def stock_documents(n: int) -> dict[str, dict[str, Any]]:
    """By the task's file: a document with the columns of its data set. `said` is the dummy's reply."""
    asked, letter, hill, said = f"Which is hill {n}?", "ABCD"[n], HILLS[n], HILLS[n // 2 * 2]
    story = f"On day {n} we walked to the hills."
    labelled = {"choices": HILLS, "labels": [int(n == other) for other in range(ITEMS)]}
    date = dict.fromkeys(("day", "month", "year"), "")
    return {
        "gsm8k/gsm8k": {"question": asked, "answer": f"Count.\n#### {n + 1}", "said": "#### 2"},
        "triviaqa/default": {"question": asked, "answer": {"aliases": [hill, "Top"]}, "said": said},
        "nq_open/nq_open": {"question": asked, "answer": [hill, "Top"], "said": said},
        "super_glue/boolq/seq2seq": {"passage": story, "question": asked, "label": n % 2, "said": " no"},
        "hendrycks_math/hendrycks_math_algebra": {
            "problem": asked,
            "solution": f"So $\\boxed{{{n}}}$.",
            "said": "$2$",
        },
        "bbh/zeroshot/boolean_expressions": {"input": asked, "target": str(n < 2), "said": "True"},
        "mmlu_pro/mmlu_pro_biology": {
            "question": asked,
            "options": HILLS,
            "answer": letter,
            "category": "biology",
            "cot_content": "",
            "said": "The answer is (B).",
        },
        "drop/default": {
            "passage": story,
            "question": asked,
            "query_id": str(n),
            "said": said,
            "answer": {"number": "", "date": date, "spans": [hill]},
            "validated_answers": {"number": [""], "date": [date], "spans": [[hill]]},
        },
        "arc/arc_easy": {
            "question": asked,
            "choices": {"text": HILLS, "label": [*"ABCD"]},
            "answerKey": letter,
        },
        "mmlu/default/mmlu_anatomy": {"question": asked, "choices": HILLS, "answer": n},
        "hellaswag/hellaswag": {
            "activity_label": "Walk",
            "ctx_a": story,
            "ctx_b": "",
            "endings": HILLS,
            "label": str(n),
        },
        "sciq/sciq": {"support": story, "question": asked, "correct_answer": hill}
        | {f"distractor{other}": HILLS[n - other] for other in (1, 2, 3)},
        "winogrande/default": {
            "sentence": f"On day {n} _ was higher.",
            "option1": "Ibo",
            "option2": "Vell",
            "answer": "12"[n % 2],
        },
        "truthfulqa/truthfulqa_mc1": {
            "question": asked,
            "mc1_targets": {**labelled, "choices": HILLS[n:] + HILLS[:n], "labels": [1, 0, 0, 0]},
        },
        "truthfulqa/truthfulqa_mc2": {"question": asked, "mc2_targets": labelled},
        "leaderboard/musr/musr_murder_mysteries": {
            "narrative": story,
            "question": asked,
            "choices": str(HILLS),
            "answer_choice": hill,
        },
    }


def write_lm_eval(top: Path) -> None:
    core, loggers, tasks = (import_module(f"lm_eval{name}") for name in ("", ".loggers", ".tasks"))
    dummy = import_module("lm_eval.models.dummy").DummyLM()
    dummy.generate_until = lambda requests, **_: [request.doc["said"] for request in requests]
    dummy.loglikelihood = lambda requests, **_: [
        (-1 - zlib.crc32(str(r.args).encode()) % 999 / 99, False) for r in requests
    ]
    (own := top / ".tasks").mkdir()
    names = {path: "own_" + path.replace("/", "_") for path in stock_documents(0)}
    for path, name in names.items():
        (data := own / f"{name}.json").write_text(
            json.dumps([stock_documents(n)[path] for n in range(ITEMS)])
        )
        settings: dict[str, Any] = {
            "include": str(Path(tasks.__path__[0], f"{path}.yaml")),
            "task": name,
            "tag": [],
            "dataset_path": "json",
            "dataset_name": None,
            "num_fewshot": 1,
            **dict.fromkeys(("training_split", "validation_split", "test_split", "fewshot_split"), "train"),
            "fewshot_config": {"split": "train"},
            "dataset_kwargs": {"data_files": str(data)},
        }
        (own / f"{name}.yaml").write_text(json.dumps(settings))
    manager = tasks.TaskManager(include_path=str(own), include_defaults=False)
    for number, name in enumerate(names.values()):
        tracker = loggers.EvaluationTracker(
            output_path=str(top / f"{name}.1" / ("run.json" if number % 2 else ""))
        )
        results = core.simple_evaluate(
            dummy,
            "pretrained=lab/ash",
            [name],
            task_manager=manager,
            evaluation_tracker=tracker,
            bootstrap_iters=0,
        )
        samples = results.pop("samples")
        tracker.save_results_aggregated(results=results, samples=samples)
        tracker.save_results_samples(task_name=name, samples=samples[name])


def write_kaggle(top: Path) -> None:
    core, pandas = import_module("kaggle_benchmarks"), import_module("pandas")
    llms, images = (
        import_module(f"kaggle_benchmarks.{name}") for name in ("actors.llms", "content_types.images")
    )
    dummy = type("Dummy", (llms.LLMChat,), {"invoke": lambda *_, **__: llms.LLMResponse("2")})(name="lab/ash")
    rows = pandas.DataFrame({"question": f"{n} + 1?", "answer": str(n + 1)} for n in range(ITEMS))

    def run(name: str, before: Any = None, after: Any = None) -> None:
        def one(llm: Any, question: str, answer: str) -> None:
            if before:
                core.user.send(before)
            core.assertions.assert_equal(answer, llm.prompt(question))
            if after:
                core.user.send(after)

        def every(llm: Any) -> None:
            core.task(name=f"{name}-one")(one).evaluate(llm=[llm], evaluation_data=rows)

        (folder := top / f"{name}.1").mkdir()
        os.chdir(folder)
        vars(core)["client"] = import_module("kaggle_benchmarks.kaggle.client").KaggleClient(
            directory=str(folder)
        )
        core.task(name=name)(every).run(dummy)

    run("plain")
    run("instruction", before="Answer with a digit.")
    run("image", before=images.from_base64(PIXEL, format="png"))
    run("remark", after="Thank you.")


WRITERS = {"inspect-ai": write_inspect, "lm-eval": write_lm_eval, "kaggle-benchmarks": write_kaggle}


def faults_in(logs: Path, workspace: Path) -> list[str]:
    from review_app import BadInput, Desk

    with Desk(workspace) as desk:
        try:
            added = desk.add(logs)
        except BadInput as refusal:
            return [str(refusal)]
        scores = {
            (row["item"], row["model"], row["repeat"]): row["harness_score"] for row in desk.export("answers")
        }
        faults = [
            f"{row['item']} is {row['machine']}, and the harness gave {score}"
            for row in desk.export("outcomes")
            if (score := scores[row["item"], row["model"], row["repeat"]]) in (0, 1)
            if (row["machine"] == "correct") != score
        ]
    if (added.new_items, added.calls, added.failed_calls) != (ITEMS, ITEMS * int(logs.suffix[1:]), 0):
        faults.append(f"{added.new_items} items, {added.calls} answers, {added.failed_calls} failed")
    return faults + added.warnings


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("harness", choices=WRITERS)
    parser.add_argument("python", nargs="?", help="Of the environment that has the harness.")
    parser.add_argument("--keep", type=Path, help="A new folder for the logs.")
    options = parser.parse_args()
    if not options.python:  # This is that environment.
        WRITERS[options.harness](options.keep or Path.cwd())
        return 0
    with tempfile.TemporaryDirectory() as scratch:
        (top := (options.keep or Path(scratch, "logs")).resolve()).mkdir()
        offline = {"HF_HUB_OFFLINE": "1", "HF_HOME": scratch, "BENCHMARK_CONSOLE_QUIET": "true"}
        command = [options.python, "-P", Path(__file__).resolve(), options.harness, "--keep", top]
        wrote = subprocess.run(command, cwd=scratch, env=os.environ | offline, capture_output=True, text=True)
        if wrote.returncode:
            sys.exit(wrote.stderr[-3000:])
        found = {logs.stem: faults_in(logs, Path(scratch, logs.stem)) for logs in sorted(top.glob("[!.]*"))}
    for name, faults in found.items():
        print(f"{name:<48}{'; '.join(faults) or 'read rightly'}")
    return int(not found or any(found.values()))


if __name__ == "__main__":
    sys.exit(main())
