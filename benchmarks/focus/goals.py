"""The webs that focus is measured on, and what counts as having found a topic on each."""

from dataclasses import dataclass
from math import ceil

from benchmarks import webs
from benchmarks.replay import replay

BUDGET = 1200
SITES = "newspaper", "blogs"
NAMES = *SITES, "manuals", "hashed manuals", "wikipedia"
MOST, LEAST = 200, 20  # articles to find on whole sites
GIVE_UP = 5  # times the budget, at most, for a crawl that does not get there


@dataclass
class Goal:
    """Half of a topic's other articles on whole sites, and three quarters of its pages elsewhere."""

    web: webs.Web
    task: webs.Task
    wanted: set[str]
    enough: int

    def cost(self, order):
        """The requests that it took; extrapolated, if these were too few."""
        found = set()
        for requests, url in enumerate(order, start=1):
            found |= self.wanted & {url}
            if len(found) >= self.enough:
                return requests
        return round(max(len(order), BUDGET) * min(self.enough / max(len(found), 1), GIVE_UP))

    def pursue(self, watch=lambda url, run: None, budget=BUDGET, **options):
        """The cost of a crawl that stops when it gets there."""
        found = set()

        def stop(url, run):
            watch(url, run)
            found.update(self.wanted & {url})
            return len(found) >= self.enough

        return self.cost(replay(self.web, self.task, budget, stop=stop, **options)[0])


def load(name, data, manuals, salt="", topics=webs.MAIN_TOPICS):
    if name in SITES:
        web, tasks = webs.sites(data, name, salt)
    elif name == "wikipedia":
        web, tasks = webs.wikipedia(data, topics, salt)
    else:
        web, tasks = webs.manuals(manuals, salt, hashed=name != "manuals")
    goals = []
    for task in tasks:
        wanted = task.relevant & web.reachable([*task.examples, *task.starts])
        if name not in SITES:
            goals.append(Goal(web, task, wanted, ceil(0.75 * len(wanted))))
        elif len(wanted := wanted - set(task.examples)) >= 2 * LEAST:
            goals.append(Goal(web, task, wanted, min(len(wanted) // 2, MOST)))
    return goals
