"""A general tree of what people do in a browser, with a few phrases and well-known hosts for each leaf."""

# Each phrase between semicolons is one example.
SUBJECTS = {
    "Work/Programming": """
        programming tutorial source code function class variable; python javascript java rust golang sql;
        api reference documentation library module package; error exception bug fix stack trace debugging;
        git pull request commit branch merge issue repository;
        server database linux docker kubernetes deploy;
        software developer framework compiler build install; css html react typescript web development;
        sort list array string dictionary algorithm; machine learning model training dataset;
        computer network protocol operating system open source;
        query table schema index mysql postgres sqlite; django flask rails node vue angular spring;
        numpy pandas tensorflow pytorch notebook; shell bash command line script terminal regex;
        async thread memory pointer type syntax; unit test config json http request sdk;
        cloud aws azure container devops; php ruby swift kotlin android app coding""",
    "Work/Office": """
        document spreadsheet presentation slides; calendar meeting agenda notes schedule;
        project plan board task sprint roadmap ticket; quarterly report budget draft proposal;
        shared drive files folder; dashboard analytics admin workspace;
        word processor excel formula template; team workspace memo minutes timesheet""",
    "Work/Business": """
        business company management strategy leadership; marketing sales customers advertising seo;
        startup founder enterprise b2b services; accounting invoice payroll contract suppliers;
        industry market analysis consulting; entrepreneur revenue profit growth;
        brand campaign pricing ecommerce clients; employees human resources negotiation""",
    "Work/Job search": """
        jobs vacancies hiring; careers open positions apply; resume cv cover letter;
        job interview questions salary; senior engineer manager job full-time remote;
        recruiter job application; internship graduate position employer;
        freelance contract work opportunity""",
    "Communication/Mail": "inbox mail; email unread messages compose; sent drafts spam webmail",
    "Communication/Chat and calls": "chat channel direct message; call join meeting; messenger conversation",
    "Learning/Courses": """
        online course training lecture; university college school students admissions;
        exam quiz homework exercises; introduction explained beginners; learn language grammar vocabulary;
        syllabus degree study education teacher; textbook chapter worksheet assignment grades;
        professor seminar campus scholarship thesis; flashcards practice revision certificate""",
    "Learning/Science": """
        research paper journal abstract study; physics quantum energy particle;
        biology cell gene evolution species; chemistry molecule reaction;
        mathematics theorem algebra calculus statistics; astronomy planet galaxy space;
        geology climate ecology earth science; laboratory experiment scientific institute;
        equation geometry matrix vector proof probability; theory relativity gravity waves electron;
        dna protein bacteria organism neuroscience; animals birds mammals dinosaur fossil;
        comet telescope moon solar orbit nasa; element acid compound metal; volcano ocean atmosphere""",
    "Learning/Reference": """
        encyclopedia article; dictionary definition meaning synonyms; translate translation;
        history empire century war ancient; philosophy religion literature culture; biography life works;
        library archive museum collection; king queen emperor dynasty revolution;
        medieval roman greek mythology civilization; novel poet author book painting art;
        geography country population language; church god bible buddhism islam""",
    "News/World and politics": """
        breaking news latest headlines; election president parliament government vote;
        minister says talks sanctions; police court trial arrested killed;
        live updates attack crisis protest; opinion editorial politics; economy inflation central bank;
        weather forecast storm flood; senate congress bill law supreme court;
        party campaign candidate poll democrats republicans; military troops strike ceasefire border;
        earthquake wildfire disaster victims officials; immigration policy tariffs summit""",
    "News/Technology": """
        tech news announces launch; new phone gadget hands-on; artificial intelligence company unveils;
        security breach hackers privacy; apple microsoft samsung release update;
        smartphone chip processor review rumor""",
    "Leisure/Video": """
        watch video; movie film trailer cast; tv series season episode; funny clips compilation comedy;
        live stream vlog; celebrity actor show anime; cinema director oscar box office;
        documentary cartoon reaction prank; drama thriller horror sitcom""",
    "Leisure/Music": """
        music song album; lyrics chords; playlist listen radio podcast; band singer concert audio;
        rock pop jazz hip hop classical; guitar piano orchestra symphony composer;
        remix cover tour festival""",
    "Leisure/Games": """
        play online game; walkthrough boss level quest; gameplay console multiplayer;
        puzzle chess crossword; casino poker betting; playstation xbox nintendo minecraft fortnite;
        video game rpg shooter strategy mod; cards board game sudoku solitaire;
        pokemon zelda esports speedrun""",
    "Leisure/Sport": """
        football soccer match score; league table fixtures results; basketball baseball hockey playoffs;
        tennis golf cricket racing championship; sport team coach player transfer;
        olympics world cup tournament final; formula grand prix cycling boxing rugby;
        goal win defeat striker stadium; nba nfl fifa""",
    "Leisure/Social networks": """
        social network feed timeline; profile followers friends posts; photos stories reels likes;
        notifications trending; memes forum thread comments""",
    "Leisure/Adult": "porn xxx; adult sex nude; erotic nsfw webcam escort",
    "Personal/Shopping": """
        buy online shop store; shopping cart basket checkout; orders delivery tracking;
        sale deals discount price; men women shoes clothing size;
        headphones laptop furniture product free shipping; jacket dress jeans sneakers bag;
        coupon gift wishlist bestseller; appliances electronics accessories toys cosmetics""",
    "Personal/Money": """
        online banking account balance; credit card loan mortgage; stock price quote investing fund;
        tax return insurance pension savings; bitcoin crypto exchange rate; payment transfer;
        bank statement transactions debit; shares dividend etf bonds portfolio trading;
        budget debt interest retirement""",
    "Personal/Health": """
        symptoms causes treatment; doctor hospital appointment; medicine dosage side effects;
        disease pain infection; fitness workout diet weight; mental health sleep anxiety;
        cancer diabetes heart blood pressure; virus vaccine flu fever allergy;
        therapy surgery clinic pharmacy dentist; yoga exercise nutrition pregnancy""",
    "Personal/Food": """
        recipe ingredients; easy dinner chicken pasta soup; baking cake bread cookies;
        restaurant menu takeaway; cook food vegetables; coffee wine cocktail;
        pizza salad sauce curry rice noodles; beef pork fish roasted grilled;
        chocolate dessert pie cheese; breakfast lunch vegan homemade""",
    "Personal/Travel": """
        cheap flights airline; hotel booking rooms; maps directions route; train bus tickets timetable;
        travel guide holiday sights; visa trip car rental; airport boarding pass baggage;
        beach resort vacation cruise; itinerary attractions tourist hostel camping""",
    "Personal/Household": """
        apartments houses bedroom rent real estate; diy repair renovation plumbing; garden plants;
        parenting baby kids; pets dog cat care; car maintenance; wedding dating relationships;
        flat property landlord moving house; kitchen bathroom paint roof heating cleaning;
        tools drill leak pipe wiring; lawn flowers compost; engine tyres brakes oil change""",
    "Search": "search results; search engine",
}

# Titles that say nothing of a subject. Learnt as one more category, they are not mistaken for any.
BLANKS = "sign in login password; loading please wait; home page welcome; untitled; not found; about contact"

# A name stands for any host that has it as a label. These carry every subject, so they decide only
# for a page whose own words do not.
PLATFORMS = {
    "Learning/Reference": "wikipedia britannica",
    "News/World and politics": "news bbc cnn reuters nytimes theguardian washingtonpost",
    "Leisure/Video": "youtube vimeo",
    "Leisure/Social networks": "reddit linkedin",
    "Search": "google bing duckduckgo yandex baidu",
}

# These serve one purpose: a letter about flights is still mail, and a cookery book still shopping.
SERVICES = {
    "Work/Programming": "github gitlab stackoverflow readthedocs pypi npmjs developer",
    "Work/Office": "docs.google drive.google calendar atlassian trello asana notion figma sharepoint dropbox",
    "Work/Business": "salesforce hubspot",
    "Work/Job search": "jobs careers indeed glassdoor",
    "Communication/Mail": "mail webmail outlook",
    "Communication/Chat and calls": "slack discord whatsapp telegram zoom teams meet.google",
    "Learning/Courses": "coursera edx udemy khanacademy duolingo moodle",
    "Learning/Science": "arxiv pubmed scholar sciencedirect",
    "Learning/Reference": "wiktionary translate",
    "News/Technology": "news.ycombinator theverge techcrunch arstechnica",
    "Leisure/Video": "netflix hulu disneyplus primevideo twitch imdb",
    "Leisure/Music": "spotify soundcloud bandcamp",
    "Leisure/Games": "steampowered roblox",
    "Leisure/Sport": "espn",
    "Leisure/Social networks": "facebook instagram tiktok pinterest vk twitter x bsky mastodon",
    "Leisure/Adult": "pornhub xvideos onlyfans",
    "Personal/Shopping": "www.amazon ebay etsy aliexpress walmart ikea",
    "Personal/Money": "paypal",
    "Personal/Travel": "maps booking airbnb tripadvisor expedia skyscanner",
}
