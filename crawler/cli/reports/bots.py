"""Printing verdicts, rules and evaluations."""

from collections import Counter
from collections.abc import Iterable, Sequence

from classifier.reports.bots.evaluation import Result
from classifier.reports.bots.fuzzy import FuzzyRules
from classifier.reports.bots.traffic import Client
from classifier.reports.bots.verdicts import Verdict
from crawler.cli.console import show, show_json, show_table

BUSIEST = 10  # clients of each kind in the short table
AGENT_WIDTH = 36
FALSE_ALARMS = (0.01, 0.05, 0.1, 0.2)  # the points of the ROC curve that the table shows

DISGUISED, ANNOUNCED, PERSON = KINDS = ("disguised bot", "announced bot", "person")


def show_verdicts_json(verdicts: Iterable[Verdict]) -> None:
    show_json(
        {
            "ip": verdict.client.ip,
            "user_agent": verdict.client.agent,
            "start": verdict.start.isoformat(),
            "requests": verdict.requests,
            "score": verdict.score,
            "robot": verdict.is_bot,
            "announced": verdict.is_announced,
            "rule": verdict.rule,
        }
        for verdict in verdicts
    )


def show_verdicts(verdicts: Iterable[Verdict]) -> None:
    header = ["Verdict", "Score", "Address", "Start", "Requests", "Agent", "Rule"]
    show_table(header, map(_row, verdicts))


def show_summary(verdicts: Iterable[Verdict]) -> None:
    """Totals for each kind of visitor, then the largest visit of its busiest clients."""
    visits: Counter[str] = Counter()
    requests: Counter[str] = Counter()
    largest: dict[str, dict[Client, Verdict]] = {kind: {} for kind in KINDS}
    for verdict in verdicts:
        kind = _kind(verdict)
        visits[kind] += 1
        requests[kind] += verdict.requests
        if verdict.requests >= largest[kind].get(verdict.client, verdict).requests:
            largest[kind][verdict.client] = verdict
    totals = (
        (
            k,
            f"{len(largest[k]):,}",
            f"{visits[k]:,}",
            f"{requests[k]:,}",
            f"{requests[k] / requests.total():.0%}",
        )
        for k in KINDS
    )
    show_table(["Verdict", "Clients", "Visits", "Requests", "Share"], totals)
    ranked = (sorted(largest[kind].values(), key=lambda verdict: -verdict.requests) for kind in KINDS)
    shown = [verdict for kind in ranked for verdict in kind[:BUSIEST]]
    show()
    show_verdicts(shown)
    if len(shown) < visits.total():
        show(f"\nThe largest of {visits.total():,} visits, one a client. --all or --json gives every one.")


def show_rules(rules: FuzzyRules, names: Sequence[str], as_json: bool) -> None:
    ranked = sorted(rules.rules, key=lambda rule: -rule.conclusion)
    if as_json:
        show_json({"score": r.conclusion, "support": r.support, "rule": r.describe(names)} for r in ranked)
    else:
        rows = ((f"{r.conclusion:.2f}", f"{r.support:.1%}", r.describe(names)) for r in ranked)
        show_table(["Score", "Clients", "If"], rows)


def show_evaluation(results: Sequence[Result], as_json: bool) -> None:
    if as_json:
        show_json(result._asdict() for result in results)
        return
    header = ["Method", "Precision", "Recall", "F1", "AUC", *(f"ROC {share:.0%}" for share in FALSE_ALARMS)]
    figures = ((r.precision, r.recall, r.f1, r.auc, *map(r.recall_at, FALSE_ALARMS)) for r in results)
    show_table(
        header, ([r.method, *(f"{x:.3f}" for x in row)] for r, row in zip(results, figures, strict=True))
    )
    show("\nROC 5% is the share of bots found at the cut-off that flags 5% of people.")


def _kind(verdict: Verdict) -> str:
    return ANNOUNCED if verdict.is_announced else DISGUISED if verdict.is_bot else PERSON


def _row(verdict: Verdict) -> tuple[str, ...]:
    ip, agent = verdict.client
    agent = (agent or "-").removeprefix("Mozilla/5.0 ").removeprefix("(compatible; ")
    agent = agent if len(agent) <= AGENT_WIDTH else agent[: AGENT_WIDTH - 1] + "…"
    start = f"{verdict.start:%Y-%m-%d %H:%M}"
    return _kind(verdict), f"{verdict.score:.2f}", ip, start, f"{verdict.requests:,}", agent, verdict.rule
