"""What the rest of the web is about, in a few words a subject.

They show which way the topic lies before a crawl has met off-topic pages. They decide no listing.
"""

from functools import cache

from classifier.page import Page

GENERAL_TOPICS = {
    "Animals": "animal wildlife species mammal bird fish insect reptile habitat zoo",
    "Architecture": "architecture building architect tower cathedral bridge construction monument",
    "Art": "art painting painter sculpture gallery museum artist exhibition",
    "Astronomy": "astronomy planet star galaxy orbit telescope space spacecraft moon",
    "Aviation": "aviation aircraft airline airport flight pilot jet",
    "Biology": "biology cell gene protein evolution organism bacteria dna",
    "Books": "literature novel author poetry poem fiction writer book",
    "Business": "business company market management marketing corporation customers sales",
    "Cars": "car vehicle engine driving motor truck motorcycle road dealer",
    "Chemistry": "chemistry chemical compound element reaction acid molecule metal",
    "Cities": "city town population district capital municipality downtown tourism",
    "Computing": "computer software programming code server database internet operating system",
    "Countries": "country republic nation government population economy border province",
    "Crime": "crime police arrest murder prison investigation victim",
    "Economics": "economics economy trade inflation industry tax growth prices",
    "Education": "education school university student teacher course degree college",
    "Electronics": "electronics phone device gadget camera battery wireless screen",
    "Energy": "energy power electricity oil gas fuel solar nuclear",
    "Engineering": "engineering machine technology design manufacturing invention tools materials",
    "Environment": "environment climate pollution conservation ecology emissions recycling",
    "Family": "family children parents baby wedding marriage relationship dating",
    "Farming": "agriculture farm crop livestock harvest soil cattle",
    "Fashion": "fashion clothing dress shoes beauty cosmetics jewelry style",
    "Film and television": "film movie television actor director series episode cinema",
    "Finance": "finance bank loan investment insurance credit stock money",
    "Food": "food recipe cooking restaurant ingredients dish drink wine",
    "Gambling": "casino betting poker lottery bonus slots odds",
    "Games": "game video player console puzzle board gaming toys",
    "Geography": "geography river mountain island lake ocean region coast desert",
    "Geology": "geology rock mineral volcano earthquake fossil sediment",
    "Health": "health medicine disease patient treatment doctor symptoms hospital drug",
    "History": "history ancient empire king century medieval dynasty civilization",
    "Home": "home furniture kitchen house property rent renovation estate",
    "Jobs": "job career salary hiring vacancy employer resume",
    "Language": "language grammar dialect alphabet vocabulary translation linguistics",
    "Law": "law court legal judge rights attorney legislation contract",
    "Mathematics": "mathematics theorem equation number algebra geometry proof function",
    "Military": "war army battle military navy weapon troops",
    "Music": "music song album band concert composer instrument singer",
    "News": "news breaking reported today headlines journalist newspaper",
    "People": "biography born life career died married awards famous",
    "Philosophy": "philosophy ethics philosopher logic mind theory knowledge",
    "Physics": "physics particle quantum force wave radiation relativity mass",
    "Plants": "plant tree flower garden leaves seed botany forest",
    "Politics": "politics election party president parliament minister policy democracy",
    "Religion": "religion god church faith prayer temple sacred mythology",
    "Shopping": "shop buy price cart shipping sale discount product order",
    "Site notices": "privacy policy terms cookies account login contact copyright subscribe",
    "Society": "society culture community social charity tradition ethnic psychology",
    "Sport": "sport football team match league championship athlete tournament",
    "Transport": "transport railway train ship bus station port passengers",
    "Travel": "travel hotel holiday trip tour booking destination beach",
    "Weather": "weather storm rain temperature wind forecast hurricane snow",
}


@cache
def general_pages() -> list[Page]:
    return [Page.from_text(f"{name}\n\n{words}", title=name) for name, words in GENERAL_TOPICS.items()]
