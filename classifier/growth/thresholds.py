"""Growth by Nachtnebl's rule: a page that fits no category well enough founds one, as it comes."""

from collections import defaultdict
from copy import deepcopy

import numpy as np

from classifier.growth.contrast import Contrast
from classifier.growth.naming import Register
from classifier.growth.survey import Proposal, Survey
from classifier.growth.terms import Usage
from classifier.methods.base import Growing
from classifier.tree import MAX_DEPTH, Category, CategoryTree

MAX_FOUNDED = 300  # each one slows the placing of every later page


def propose(survey: Survey, method: Growing, eagerness: float = 1.0) -> list[tuple[int, Proposal]]:
    """The categories that the rule founds and that then gather enough pages."""
    tree, founded = found_categories(survey, deepcopy(method))  # which learns as it goes
    # The rule mostly founds a chain of one-page categories for a new subject. Each chain counts as one.
    chains = {
        id: [row for below in tree.subtree(id) for row in founded[below]]
        for id in list(founded)
        if tree[id].parent in survey.tree
    }
    kept = {id: rows for id, rows in chains.items() if len(rows) >= survey.least_size(eagerness)}
    if not kept:
        return []
    contrast = Contrast(Usage.of(survey.pages), np.arange(len(survey.pages)), None)
    register = Register(survey)
    proposals = []
    for id, rows in kept.items():
        if any(len(pages & set(rows)) > len(rows) / 2 for pages in survey.declined):
            continue
        names, terms = contrast.describe(rows)
        if name := register.claim(names):
            proposals.append((tree[id].parent, Proposal(name, rows, terms)))
    return proposals


def found_categories(survey: Survey, method: Growing) -> tuple[CategoryTree, dict[int, list[int]]]:
    """The rule as published: the tree that it leaves, and the pages of each category that it founded."""
    tree, founded = CategoryTree(survey.tree), defaultdict[int, list[int]](list)
    for row in survey.filed:
        (page,) = method.features([survey.pages[row]])
        id, _, _, expansion = method.place(page)
        if id not in tree:
            continue  # the user has just removed it
        if expansion and len(founded) < MAX_FOUNDED and len(tree.lineage(id)) < MAX_DEPTH:
            parent, id = id, -1 - row  # no stored id or name is like these
            tree.insert(Category(id, parent, f"/{row}", origin="grown"))
        if id not in survey.tree:
            founded[id].append(row)
            method.absorb(page, id, tree)
    return tree, founded
