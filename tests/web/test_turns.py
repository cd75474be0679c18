import asyncio
from concurrent.futures import ThreadPoolExecutor

from review_app.web.routes.endpoint import take_turn


def test_waiting_verdicts_go_before_a_deal_and_later_ones_do_not_wait_for_it():
    served = []

    async def ask(route, name, until=None):
        async with take_turn(f"/api/review/main/{route}"):
            served.append(name)
            await (until or asyncio.sleep(0))

    async def spell():
        slow = asyncio.get_running_loop().create_future()
        early = [asyncio.create_task(ask("verdicts", name)) for name in "abc"]
        dealing = asyncio.create_task(ask("deal", "deal", slow))
        await asyncio.gather(*early)
        await asyncio.wait_for(ask("verdicts", "late"), 10)
        slow.set_result(None)
        await dealing

    # The browser tests keep an event loop running in the main thread.
    with ThreadPoolExecutor() as pool:
        pool.submit(asyncio.run, spell()).result()
    assert served == ["a", "b", "c", "deal", "late"]
