"""From an adviser on the Health page to the answers that it gets wrong."""


def test_one_click_lists_where_an_adviser_contradicts_people(served, new_tab):
    served.add({"ash": ["1", "7"]}, ["1", "2"])
    name = "<b>owl</b> & *co*"
    served.desk.advise(
        [{"item": item, "model": "ash", "verdict": "correct"} for item in ("q1", "q2")], name=name
    )
    served.judge("q2", "ash", "wrong")
    tab = new_tab(served.server).open("/health")
    tab.sees(f"{name} has an opinion on 2 cases")
    tab.click("Where it contradicts people: 1 case", "link")
    tab.sees("ash on q2")
