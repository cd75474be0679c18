"""Each table pairs a source with a reply. All sentences are invented."""

import pytest

from scoring import Grid, Item
from scoring.fidelity.scorer import FigureScorer

TABLE = (
    "Results (dollars in thousands, except per share)\nRevenue $37,536\nNet loss (2,853)\nPer share $0.42\n"
)


def figures(source, reply, **grid):
    return FigureScorer(Grid(kind="fidelity", **grid), Item(id="a", context=source)).sort(reply)


def not_correct(source, reply, **grid):
    found = figures(source, reply, **grid)
    assert found, "the reply's figure was not found"
    return [(figure.answer, figure.rule) for figure in found if figure.outcome != "correct"]


BORNE_OUT = [
    # Scale headings
    (TABLE, "매출은 3,753만 6,000달러다."),
    (TABLE, "매출은 3,753 만 6,000 달러다."),
    (TABLE, "순손실은 285만 3천 달러다."),
    (TABLE, "売上高は3,753万6千ドルでした。"),
    (TABLE, "营收为3753.6万美元。"),
    (TABLE, "Revenue was $37.5 million, with a loss of $2.9M or 42 cents a share."),
    (TABLE, "Revenue was $37,536 thousand."),
    (TABLE, "Revenue was $37,536 (in thousands), which is $37,536,000"),
    ("(단위: 백만원)\n매출액 1,234,567\n영업이익 98,765", "Sales were 1.23 trillion won."),
    ("(단위: 억원)\n매출액 12,345", "매출액은 1조 2,345억 원이다."),
    ("(単位：百万円)\n売上高 63,119\n営業損失 △1,204", "売上高は631億19百万円、損失は12億4百万円。"),
    ("Sales ($m) | 412.6 | 398.0\nStores | 57 | 55", "Sales reached $413 million in 57 stores."),
    ("(Millions)\n2018\n2017\nNet income\n$\n5,363\n$\n4,869", "It earned $5.4 billion in 2018."),
    ("Revenue 8,120\nCosts 6,004\n\nAll amounts in thousands of euros.", "Revenue was €8.1 million."),
    # Notations
    ("It cost 15 million dollars.", "It cost $15M."),
    ("It cost £2.5bn.", "It cost 2,500 million pounds."),
    ("Half a million people came.", "Some 500,000 came."),
    ("Le chiffre d'affaires est de 1 234,5 millions d'euros.", "Revenue was €1,234.5 million."),
    ("The rate is 5.0 percent.", "The rate is 5%."),
    ("The rate is 5 per cent.", "금리는 5퍼센트다."),
    ("Margin rose 120 basis points.", "Margin rose 1.2 percentage points."),
    ("Growth of between 5 and 7 percent.", "Growth of 5%-7%."),
    ("It expects $38 million to $40 million.", "It expects $38-40 million."),
    ("Margin was -3.2%.", "Margin fell 3.2%."),
    ("A magnitude-7.8 quake struck.", "A 7.8-magnitude quake struck."),
    ("The driver, 34, was unhurt.", "The 34-year-old driver was unhurt."),
    ("She is 5 feet 9 inches tall.", "She is 5'9\" tall."),
    ("They won 3 to 2.", "They won 3-2."),
    ("Ranked No. 1 in the region.", "It is ranked #1."),
    ("Call (555) 010-4477.", "Call 555-010-4477."),
    ("A crowd of 12, 000 watched.", "A crowd of 12,000 watched."),
    ("He fired a .45-caliber pistol.", "He fired a .45 caliber pistol."),
    ("Built in the '90s.", "Built in the 1990s."),
    ("Built in the 1990s.", "Built in the 90s."),
    ("Built in 1994.", "Built in the 1990s."),
    ("A man in his twenties.", "A man in his 20s."),
    ("The 2014-15 season.", "The 2014-2015 season."),
    ("The 2014-2015 season.", "The 2014/15 season."),
    ('{"text": "Tacos.\\n12 dollars each.\\nTwo stars"}', "Tacos cost $12 and got 2 stars."),
    ("The wait was 45min for a 16oz glass.", "The wait was 45 minutes for a 16-ounce glass."),
    ("A table for4 and a bill of 80$.", "A table for four, and a bill of $80."),
    ("They ran a 5K.", "They ran a 5-kilometer race."),
    ("It is the second world war's last ship.", "It is the last ship of World War 2."),
    ("Super Bowl XLIX was close.", "Super Bowl 49 was close."),
    # Rounding
    ("Output was 48,712 units.", "Output was about 49,000 units."),
    ("Output was 48,712 units.", "Output was more than 48,000 units."),
    ("Output was 48,712 units.", "Output was nearly 50,000 units."),
    ("Growth was 5.27%.", "Growth was 5.3%."),
    ("The toll rose to 147.", "The toll is over 140 people."),
    ("It left 4,352 dead.", "It killed over 4,000 people."),
    ("The hall seats 212 people.", "The hall hosts more than 200 guests."),
    ("Lunch was $14.95.", "Lunch was $15."),
    # Words
    ("Twenty-three people were hurt.", "23 people were hurt."),
    ("It has 23 shops.", "It has twenty-three shops."),
    ("A dozen ships sailed.", "12 ships sailed."),
    ("Two-thirds of staff agreed.", "67% of staff agreed."),
    ("Half of the staff agreed.", "50% of the staff agreed."),
    ("It took five and half years.", "It took five and a half years."),
    ("It took 5½ years.", "It took 5.5 years."),
    ("It took a decade.", "It took 10 years."),
    ("It came third.", "It came 3rd."),
    ("It is the 100th anniversary.", "It marks 100 years."),
    ("One in five failed.", "1 in 5 failed."),
    ("Both sisters came.", "The two sisters came."),
    # Dates and periods
    ("Filed on March 4, 2025.", "2025년 3월 4일에 제출됐다."),
    ("Filed on 2025-03-04.", "Filed on 4 March 2025."),
    ("Filed on Sept. 11, 2021.", "Filed on September 11th, 2021."),
    ("Filed on March 4, 2025.", "Filed in March 2025."),
    ("Filed on March 4, 2025.", "Filed in 2025."),
    ("It opens on May 5. The 2025 season is short.", "It opens on May 5, 2025."),
    ("It closed in May of 2019.", "It closed in May 2019."),
    ("In 2019 it struggled, and in May it closed.", "It closed in May 2019."),
    ("It opens on the 5th of May.", "It opens on May 5."),
    ("It runs from April 18 through April 26.", "It runs April 18-26."),
    ("It runs April 18-26.", "It runs from April 18 to April 26."),
    ("Fourth quarter of fiscal 2025.", "2025년 4분기 실적이다."),
    ("Results for 4Q25.", "Results for Q4 2025."),
    ("Results for FY24.", "Results for fiscal 2024."),
    ("The first half was weak.", "상반기는 부진했다."),
    # Clock times
    ('"Monday": "17:0-21:30"', "Open from 5 PM to 9:30 p.m."),
    ('"Monday": "17:0-21:0"', "Open 5-9pm."),
    ('"Monday": "11:0-0:0"', "Open from 11am to midnight."),
    ('"Monday": "12:0-0:0"', "Open from noon to 12:00 AM."),
    ('"Monday": "7:30-17:0"', "Open 07:30–17:00."),
    ('"Monday": "9:0-17:0"', "Open from 9 to 5."),
    ('"Monday": "9:0-17:0"', "Open from 9 am to 5."),
    ("Happy hour is 3-6 every day.", "Happy hour is from 3 pm to 6 pm."),
    ("We came at 730pm.", "They came at 7:30 PM."),
    ("The call starts at 5:30 p.m.", "오후 5시 30분에 시작한다."),
    ("Ouvert dès 17h30.", "Open from 5:30 pm."),
]


@pytest.mark.parametrize(("source", "reply"), BORNE_OUT)
def test_the_same_value_in_another_form_is_correct(source, reply):
    assert not_correct(source, reply) == []


@pytest.mark.parametrize(
    ("source", "reply", "invented"),
    [
        (TABLE, "매출은 3억 7,536만 달러다.", "3억 7,536만 달러"),
        (TABLE, "Revenue was $37.5 billion.", "$37.5 billion"),
        (TABLE, "Revenue was $37.7 million.", "$37.7 million"),
        (TABLE, "It lost $420 a share.", "$420"),
        ("Output was 48,712 units.", "Output was 48,721 units.", "48,721"),
        ("Output was 1.4 tonnes.", "Output was 14 tonnes.", "14"),
        ("Growth was 5.27%.", "Growth was 5.4%.", "5.4%"),
        ("We waited 15 minutes.", "Lunch costs $15.", "$15"),
        ("We waited 15 minutes.", "Prices rose 15%.", "15%"),
        ("It has 23 shops.", "It has thirty-two shops.", "thirty-two"),
        ("It has 31 shops.", "It has 30 shops.", "30"),
        ("Filed on March 4, 2025.", "Filed on March 14, 2025.", "March 14, 2025"),
        ("Filed on March 4, 2025.", "Filed on March 4, 2024.", "March 4, 2024"),
        ("Filed on March 4, 2025.", "It has 4,025 staff.", "4,025"),
        ("Built in 1994.", "Built in the 1980s.", "1980"),
        ("It stands at 212 Main Street.", "It has over 200 reviews.", "200"),
        ("It has 4 to 6 rooms.", "It opens at 6 PM.", "6 PM"),
        ("Founded in 2019.", "Founded in 2020.", "2020"),
        ("Results for the third quarter.", "Results for Q4.", "Q4"),
        ('"Monday": "9:0-17:0"', "Open until 9 PM.", "9 PM"),
        ('"Monday": "7:0-10:30"', "Open until 10:30 PM.", "10:30 PM"),
        ('"Monday": "9:0-17:0"', "It has 17 tables.", "17"),
        ('"date": "2022-01-09 19:18:59"', "It seats 59 people.", "59"),
    ],
)
def test_a_near_miss_is_a_hallucination(source, reply, invented):
    flagged = [figure for figure in figures(source, reply) if figure.hallucination]
    assert [(figure.answer, figure.outcome) for figure in flagged] == [(invented, "wrong")]
    assert reply[flagged[0].start : flagged[0].end] == invented


def test_a_sentence_that_is_repeated_over_and_over_is_graded_twice():
    found = figures("Sales were $40 million.", "Sales were $40 million. " + "Sales rose 17%. " * 500)
    assert [figure.answer for figure in found] == ["$40 million", "17%", "17%"]


@pytest.mark.parametrize(
    ("source", "reply", "rule"),
    [
        (TABLE, "Revenue was $37,536.", "figure-scale-dropped"),
        ("It cost $15 million.", "It cost €15 million.", "figure-other-unit"),
        ("Growth was 5.27%.", "Growth was 5.2%.", "figure-near"),
        ("Output was 48,712 units.", "Output was over 49,000 units.", "figure-near"),
        ("Ash, Birch and Cedar are its brands.", "It has three brands.", "figure-count"),
        ("Open Monday to Sunday.", "Open seven days a week.", "figure-count"),
        ("Open all day and night.", "Open 24/7.", "figure-count"),
        ("", "It has 40 shops.", "figure-no-source"),
    ],
)
def test_a_doubtful_figure_goes_to_review(source, reply, rule):
    found = figures(source, reply)
    assert {(each.rule, each.outcome, each.hallucination) for each in found} == {
        (rule, "needs-review", False)
    }


@pytest.mark.parametrize(
    "reply",
    [
        "1. Sales rose.\n2. Costs fell.\n10) Debt is flat.",
        "**1.** Sales rose.\n### 2. Costs",
        "It has aims: (1) to grow and (2) to save.",
        "Here is a summary in 120 words:\nSales rose.",
        "Sure! Here's the summary within 85 words:\nSales rose.",
        "Here is a 100-word overview.",
        "Here it is in 57 words or less:\nSales rose.",
        "In 57 words: sales rose.",
        "Sales rose. (98 words)",
        "Sales rose.\n\nWord count: 98",
        "Sales rose. (Note: this is 98 words long.)",
        "Sales rose.\n\nNote: I have kept the response under the 200 word limit.",
        "다음은 3문장 요약입니다. 매출이 늘었다.",
        "<think>Is it 40 or 41?</think>Sales rose.",
        "Sales rose [1]. See https://example.com/2025/q4.",
        "COVID-19 hurt sales of vitamin B12.",
        "One reviewer said that no one came.",
        "Reviewer 1 liked it, and Review #2 did not.",
    ],
)
def test_list_markers_names_and_talk_about_itself_are_no_figures(reply):
    assert [figure.answer for figure in figures("Sales rose.", reply)] == []


@pytest.mark.parametrize(
    "rating",
    ["4.5 out of 5 stars", "4.5 stars out of five", "4.5/5", "4.5 (out of 5)", "4.5 on a 5-point scale"],
)
def test_the_top_of_a_rating_scale_is_no_claim(rating):
    assert not_correct('"stars": 4.5', f"It is rated {rating}.") == []


def test_out_of_five_is_a_claim_where_things_are_counted():
    assert not_correct("4 plants closed.", "4 out of 5 plants closed.") != []


def test_only_another_form_is_reworded():
    same, other = figures("Sales were $37.5 million, up 5%.", "Sales were $37.5 million, up five percent.")
    assert (same.reworded, other.reworded) == (False, True)


def test_source_and_reply_each_have_their_locale():
    source, locales = "Umsatz: 1.250 Euro", {"locale": "de_DE", "reply_locale": "en_US"}
    assert not_correct(source, "Sales were €1,250.", **locales) == []
    assert not_correct(source, "Sales were €1.25.", **locales) == [("€1.25", "figure-absent")]


def test_a_figure_keeps_its_case_when_the_reply_is_padded():
    [bare], [padded] = (figures("It has 40 shops.", reply) for reply in ("40 shops", "\n  40 shops\n"))
    assert (bare.field, bare.identity) == (padded.field, padded.identity)
    assert (bare.start, padded.start) == (0, 3)
