"""Korean."""

from scoring.text.language import Language

WORDS = Language(
    answer_markers="정답|답",
    denial_after="[이가] 아니",
    bound_after=".? ?(?:이상|이하)",
    abstentions="알 수 없음|알 수 없습니다|정보 없음|해당 없음|없음",
    yes="예|네",
    no="아니요|아니오",
    copula="입니다|이다",
    minus="마이너스 ?",
    percent="퍼센트",
    scales={"천": 3, "만": 4, "백만": 6, "억": 8, "십억": 9, "조": 12},
    scale_heading="단위 ?[:：]? ?{scale}|[(（]{scale} ?(?:원|달러)[)）]",
    never_scaled="주당|직원",
    about=r"\b(?:약|대략)",
    over_after=r"여|[^\W\d]{0,3} ?(?:이상|넘)",
    under_after=r"[^\W\d]{0,3} ?(?:가까|미만)",
    about_after=r"[^\W\d]{0,3} ?(?:가량|정도|안팎)",
    range_words="에서",
    cents="센트",
    basis_points="베이시스 ?포인트",
    years="년",
    morning="오전|아침|새벽",
    afternoon="오후|저녁|밤",
    summary_words="요약|정리|핵심",
    parts_of_a_text="(?:개 )?(?:단어|문장)|줄|가지|자(?![산본금사회동])",
    unfinished_ending="[가-힣%](?:는|을|를|에서|으로)|으며|[하이되]며|[했었였]고|하여|지만| 및| 약",
    finished_ending="[다요죠까음함임됨]|증가|감소|기록|상승|하락|전망|예상|예정|달성|유지|발표"
    "|개선|확대|축소|전환",
)
