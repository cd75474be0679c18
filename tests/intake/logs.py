"""Invented logs in the shape that each harness writes."""

import io
import json
import struct
import zipfile
import zlib

import zstandard

INSPECT_HEADER = {"version": 2, "status": "success", "eval": {"task": "suite/sums", "model": "lab/ash"}}


def inspect_sample(id, reply="4", epoch=1, stop="stop", **more):
    usage = {"input_tokens": 10, "input_tokens_cache_read": 5, "output_tokens": 2, "total_cost": 0.25}
    choice = {"message": {"role": "assistant", "content": reply}, "stop_reason": stop}
    output = {"model": "ash-0301", "choices": [choice], "usage": usage, "time": 1.5}
    sample = {"id": id, "epoch": epoch, "input": f"Sum {id}?", "target": " 4", "output": output}
    return sample | {"scores": {"match": {"value": "C"}}} | more


def inspect_archive(samples, header="header.json", zstd=False):
    members = [
        (header, INSPECT_HEADER),
        *((f"samples/{s['id']}_epoch_{s['epoch']}.json", s) for s in samples),
    ]
    with zipfile.ZipFile(packed := io.BytesIO(), "w", 0 if zstd else zipfile.ZIP_DEFLATED) as archive:
        for name, value in members:
            content = json.dumps(value).encode()
            frames = zstandard.compress(content[:20]) + zstandard.compress(content[20:])
            archive.writestr(name, frames if zstd else content)
            if zstd:  # zipfile cannot write zstd, so the entry is relabelled.
                member = archive.filelist[-1]
                member.compress_type, member.file_size, member.CRC = 93, len(content), zlib.crc32(content)
                struct.pack_into("<H", packed.getbuffer(), member.header_offset + 8, 93)
    return packed.getvalue()


def lm_generated(filter="strict", score=0.0, target="2 and 2 make 4.\n#### 4"):
    arguments = {"gen_args_0": {"arg_0": "Q: An example?\nA: 1\n\nQ: Sum?\nA:", "arg_1": {"until": ["Q:"]}}}
    sample = {"doc_id": 0, "doc": {"question": "Sum?"}, "target": target, "arguments": arguments}
    return sample | {"resps": [[" 4", " 5"]], "filter": filter, "metrics": ["em"], "em": score}


def lm_choice(target, choices=(" red", " blue"), acc=1.0):
    arguments = {f"gen_args_{n}": {"arg_0": "Q: Sky?\nA:", "arg_1": text} for n, text in enumerate(choices)}
    sample = {"doc_id": 0, "doc": {"question": "Sky?"}, "target": target, "arguments": arguments}
    return sample | {"resps": [[["-10.5", "False"]], [["-9.5", "True"]]], "acc": acc}


def promptfoo_result(test=0, output="4", prompt="short", checks=None, **more):
    variables = {"question": "Sum?", "want": "4"}
    case = {"vars": variables, "assert": checks or [{"type": "icontains", "value": "{{ want }}"}]}
    result = {"testIdx": test, "promptId": prompt, "prompt": {"raw": "Sum?", "label": prompt}, "cost": 0.5}
    response = {"output": output, "tokenUsage": {"prompt": 9, "completion": 1}}
    result |= {"provider": {"id": "lab:ash", "label": ""}, "response": response, "latencyMs": 250}
    return result | {"testCase": case, "vars": variables, "success": True} | more


def promptfoo_file(*results):
    return {"evalId": "e", "config": {}, "results": {"version": 3, "results": list(results)}}


def kaggle_request(prompt, reply, sender="lab/ash"):
    contents = [
        {"role": "CONTENT_ROLE_USER", "senderName": "User", "parts": [{"text": prompt}]},
        {"role": "CONTENT_ROLE_ASSISTANT", "senderName": sender, "parts": [{"text": reply}]},
    ]
    costs = {"inputTokensCostNanodollars": "250000000", "totalBackendLatencyMs": "500"}
    return {"contents": contents, "metrics": {"inputTokens": 7, "outputTokens": 1} | costs}


def kaggle_subrun(number, *requests, result=None, **more):
    outcome = {"dictResult": result} if result else {"booleanResult": True}
    run = {"taskVersion": {"name": "sums"}, "pyRunId": f"sums-Run #{number}", "results": [outcome]}
    return run | {"conversations": [{"id": "empty"}, {"requests": list(requests)}]} | more


def kaggle_run(*subruns, model="lab/ash"):
    return {"taskVersion": {"name": "all"}, "modelVersion": {"slug": model}, "subruns": list(subruns)}


def openai_line(id, content="4", finish="stop", refusal=None):
    choice = {"message": {"content": content, "refusal": refusal}, "finish_reason": finish}
    body = {"model": "ash-0301", "choices": [choice], "usage": {"prompt_tokens": 9, "completion_tokens": 1}}
    return {"custom_id": id, "response": {"status_code": 200, "body": body}, "error": None}


def openai_request(id, question, model="ash"):
    messages = [{"role": "system", "content": "Be brief."}, {"role": "user", "content": question}]
    return {"custom_id": id, "method": "POST", "url": "/v1/x", "body": {"model": model, "messages": messages}}


def anthropic_line(id, stop="end_turn"):
    content = [
        {"type": "thinking", "thinking": "Hm."},
        *({"type": "text", "text": t} for t in ("It is ", "4")),
    ]
    usage = {"input_tokens": 9, "cache_read_input_tokens": 20, "output_tokens": 3}
    message = {"model": "elm-0301", "content": content, "usage": usage, "stop_reason": stop}
    return {"custom_id": id, "result": {"type": "succeeded", "message": message}}
