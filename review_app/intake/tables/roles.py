"""The roles that a column can have, and the headers that people use for each."""

from collections.abc import Collection, Mapping

from review_app.errors import BadInput
from review_app.intake.tables.table import header_key
from review_app.wording import did_you_mean

Names = dict[str, tuple[frozenset[str], ...]]
"""For each role, its headers in tiers. The first tier with a match in the table decides."""

ITEM_ROLES = ("question", "context", "reference", "document", "task", "locale", "criteria", "messages")
"""The roles that describe an item, besides its id."""


def _names(**roles: str) -> Names:
    return {
        role: tuple(frozenset(map(header_key, tier.split())) for tier in tiers.split("|"))
        for role, tiers in roles.items()
    }


_ID = """item_id question_id qid q_id sample_id example_id problem_id | id | doc_id task_id query_id prompt_id
    test_id case_id test_case_id instance_id custom_id uid | idx index no nr number question_number #"""
_MODEL = "model | model_name | model_id llm llm_name llm_model model_slug modell modèle modelo модель"
_REFERENCE = """reference | references reference_answer reference_answers ref_answer gold gold_answer
    gold_answers golden_answer gold_label gold_standard ground_truth ground_truths ground_truth_answer gt
    gt_answer correct_answer expected expected_answer expected_output expected_response expected_result
    true_answer right_answer human_answer ideal ideal_answer answer_key accepted_answers target
    target_answer | truth true_label correct_option correct_choice targets ref referenz référence"""
_ITEM_PARTS = {
    "question": """question | question_text query problem user_question frage pregunta вопрос | prompt
        | input inputs user_input | instruction""",
    "context": "context | source_text passage contexts | article",
    "document": "document | document_path image image_path pdf",
    "task": "task | task_name | category | subject",
    "locale": "locale",
    "criteria": "criteria | criterion rubric rubrics rubric_items",
    "messages": "messages | conversation conversations chat chat_history dialogue",
}
_RETRIEVED = "retrieved_context retrieved_contexts retrieval_context retrieved_passages"

ANSWER_NAMES = _names(
    item=f"item | {_ID}",
    model=_MODEL,
    reply="""reply | response output completion generation prediction pred predicted model_answer
        model_response model_output model_reply model_prediction llm_answer llm_response llm_output
        ai_answer ai_response generated_answer generated_response generated_text generated_output
        predicted_answer pred_answer full_response full_answer full_output raw_response raw_output
        raw_answer raw_reply response_text output_text actual_output actual_answer actual_response
        assistant_response bot_response rag_answer | answer answer_text antwort réponse respuesta ответ
        | final_answer extracted_answer parsed_answer actual predicted_label outputs""",
    reference=_REFERENCE,
    **_ITEM_PARTS,
    passages=f"passages | {_RETRIEVED}",
    transcript="transcript | trajectory",
    repeat="repeat | epoch repetition trial attempt repeat_index | run run_number run_index",
    error="error | error_message error_msg err exception failure api_error | status",
    model_version="model_version | model_snapshot",
    cost_usd="cost_usd | cost total_cost total_cost_usd usd_cost",
    latency_s="""latency_s | latency_sec latency_secs latency_seconds latency_ms | latency response_time
        response_time_s response_time_sec response_time_seconds response_time_ms duration_s duration_sec
        duration_seconds duration_ms elapsed_s elapsed_seconds elapsed_ms time_s time_sec time_ms""",
    input_tokens="input_tokens | prompt_tokens tokens_in",
    output_tokens="output_tokens | completion_tokens tokens_out",
    cut_off="cut_off | truncated | finish_reason stop_reason",
    harness_score="harness_score | is_correct correct | score | final_score exact_match accuracy passed hit",
)
ITEM_NAMES = _names(
    id=f"id | item | {_ID}",
    reference=f"{_REFERENCE} | answer answers | final_answer | label solution key",
    **_ITEM_PARTS | {"context": f"{_ITEM_PARTS['context']} {_RETRIEVED}"},
)
VERDICT_NAMES = _names(
    verdict="verdict | judgement judgment decision human_verdict",
    case="case | case_id",
    item="item | item_id question_id | id",
    model=_MODEL,
    field="field | criterion_id | criterion",
    repeat="repeat | epoch",
    basis="basis",
    reviewer="reviewer | reviewer_name reviewed_by annotator",
    note="note | notes comment comments remark remarks",
)
LABEL_NAMES = _names(
    verdict="""human_label human_grade human_score human_eval human_judgement human_judgment human_correct
        manual_label manual_grade manual_score | pass_fail pass passed is_correct correct correctness"""
)
"""The headers under which a sheet that was not made for Arbiter keeps its own pass or fail."""
RATING_NAMES = _names(verdict="met | rating human_rating stars")
JUDGE_NAMES = _names(
    verdict="criteria_met judge_verdict | judge_rating judge_score | score grade",
    note="reason judge_reason explanation justification reasoning",
)
"""The further headers of a file that a model judge wrote."""

_SHORT_ROLES = {
    "id": "item",
    "item": "id",
    "score": "harness_score",
    "cost": "cost_usd",
    "latency": "latency_s",
}


def by_role(columns: Mapping[str, str], names: Collection[str]) -> dict[str, str]:
    """Return the headers that the user chose, under each role's own name."""
    roles = {short: role for short, role in _SHORT_ROLES.items() if role in names}
    roles |= {header_key(role): role for role in names}
    for given in columns:
        if header_key(given) not in roles:
            advice = did_you_mean(given, names) or f" The roles are {', '.join(names)}."
            raise BadInput(f"{given!r} is not a role of a column.{advice}")
    return {roles[header_key(given)]: header.strip() for given, header in columns.items()}


def vocabulary(names: Names) -> set[str]:
    """Return every header of these roles."""
    return {key for tiers in names.values() for tier in tiers for key in tier}
