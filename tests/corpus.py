"""Made-up pages on a few topics. The same arguments always give the same page."""

import random
from html import escape

TOPICS = {
    "birds": """bird owl sparrow finch heron falcon nest egg feather wing beak plumage flock migration
        songbird chick perch warbler thrush swallow talon roost fledgling wader gull clutch moult
        aviary pigeon duck""",
    "trees": """tree oak birch pine maple beech bark leaf branch trunk root sapling canopy acorn conifer
        timber forest woodland twig bud willow cedar spruce foliage deciduous evergreen grove elm sap
        bough""",
    "stars": """star comet planet galaxy orbit telescope nebula asteroid moon eclipse astronomer constellation
        supernova quasar meteor solar lunar cosmic observatory pulsar saturn jupiter mars zenith parallax""",
    "trains": """train locomotive railway steam carriage station track signal platform diesel boiler freight
        wagon gauge tender junction timetable viaduct siding express tunnel conductor rail piston depot""",
    "money": """loan mortgage bank interest credit debt savings pension tax invoice investor dividend budget
        insurance premium lender deposit currency inflation bond shares broker salary profit accountant""",
    "cooking": """recipe oven flour butter sauce onion garlic simmer bake roast soup pastry dough spice pan
        dinner salad cheese pepper stew dessert sugar whisk kitchen noodles""",
}
# Apart from TOPICS, because these overlap with them: a sibling of birds and trees, and two in German.
OTHER_TOPICS = {
    "beasts": """lizard snake reptile frog toad newt otter badger fox deer squirrel hedgehog burrow habitat
        species predator prey fur scales tail hibernate litter wildlife mammal amphibian""",
    "vögel": """Vogel Eule Spatz Fink Reiher Falke Brut Gelege Feder Flügel Schnabel Gefieder Schwarm Zugvogel
        Singvogel Küken Drossel Schwalbe Kralle Möwe Mauser Taube Ente Nistplatz Balz""",
    "geld": """Darlehen Hypothek Sparkasse Zinsen Kredit Schulden Rente Steuer Rechnung Anleger Haushalt
        Versicherung Prämie Einlage Währung Anleihe Aktien Makler Gehalt Gewinn Buchhalter Gebühr Tilgung""",
}
_FILLER = "often usually common large small early known found seen several every local good long new"
FILLER = _FILLER.split()
_GERMAN_FILLER = (
    "häufig meistens gewöhnlich große kleine frühe bekannt gefunden mehrere jedes gute lange neue"
)


def text(topic, number, sentences=8):
    chance = random.Random(f"{topic}{number}")
    words = (TOPICS | OTHER_TOPICS)[topic].split()
    filler = _GERMAN_FILLER.split() if topic in ("vögel", "geld") else FILLER
    made = (
        " ".join(chance.choice(words if chance.random() < 0.7 else filler) for _ in range(12))
        for _ in range(sentences)
    )
    return " ".join(f"{sentence.capitalize()}." for sentence in made)


def title(topic, number):
    return " ".join(
        random.Random(f"{number}{topic}").sample((TOPICS | OTHER_TOPICS)[topic].split(), 2)
    ).capitalize()


def page(topic, number=0, links=(), head="", body=""):
    """`links` holds addresses, or pairs of address and anchor."""
    pairs = [(link, "more") if isinstance(link, str) else link for link in links]
    items = "".join(f'<li><a href="{escape(href)}">{escape(anchor)}</a></li>' for href, anchor in pairs)
    name = title(topic, number)
    return (
        f"<!doctype html><html><head><title>{name} {number}</title>{head}</head><body><h1>{name}</h1>"
        f"<p>{text(topic, number)}</p><p>{text(topic, f'{number}b')}</p>{body}<ul>{items}</ul></body></html>"
    )


def add_section(site, topic, count, fan_out=3, also=()):
    """Pages /topic/0 and on, each linking to the next few. Returns their paths."""
    paths = [f"/{topic}/{number}" for number in range(count)]
    for number, path in enumerate(paths):
        following = [(number + step) % count for step in range(1, fan_out + 1)]
        links = [(paths[other], title(topic, other)) for other in following]
        site.add(path, page(topic, number, [*links, *also]))
    return paths
