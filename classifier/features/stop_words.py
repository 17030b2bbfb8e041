"""Function words only: published stop lists also hold words such as "computer" and "research".

The lists apply together, so each leaves out words that mean something in another language, such as "die".
"""

_FUNCTION_WORDS = {
    "English": """
        a about after again all also am an and any are as at be because been before being between both but by
        can could did do does during each for from had has have he her here him his how i if in into is it its
        just may me might more most much must my no nor not of off on once only or other our out over s shall
        she should so some such t than that the their them then there these they this those through to too
        under until up us very was we were what when where which while who whom why will with would you your
    """,
    "Czech": """
        aby ani až bude by byl byla byli bylo byly být další jak jako je jeho jejich její jen ještě již jsem
        jsme jsou kde když která které který kteří kterou mezi má mají může na nebo není než od po podle pouze
        proto před přes při se si své tak také tato tedy tento toho tom tyto už ve však za ze že či
    """,
    "French": """
        au aux avec ce ces cette dans de des du elle en est et il ils la le les leur mais ne nous ou où pas
        que qui sont sur un une vous à été être
    """,
    "German": """
        aber als auch auf aus bei das dass dem der durch ein eine einem einen einer eines für im ist nach
        nicht noch nur oder sich sie sind über und vom von werden wie wird wurde zu zum zur
    """,
    "Spanish": "al como del el entre es esta este fue las lo los más para pero por su sus también una",
    "Russian": """
        а без более бы был была были было быть в вам вас во вот все всё всех вы где да даже для до его ее её
        если есть еще ещё же за здесь и из или им их к как когда которая которого которой которые который
        которых кто ли между может можно мы на над нас не нет них но о об однако он она они оно от очень по
        под после при с со свои своей своих себя так также такие там те тем то того только том у уже чем через
        что чтобы эта эти этих это этого этой этом этот я является
    """,
    "Persian": """
        آن آنها از است اما او اگر ای این با باشد باید بر برای به بود تا خود دارد در را شد شده شود ما من می
        نیز ها های هایی هر هم و کرد کرده کند کنند که یا یک
    """,
    "Arabic": "أن أو إلى إن التی الذی ذلک على عن فی کان لا مع هذا هذه هو هی",
    "Chinese": "的 了 是 在 与 及 或 也 而 就 都 这 這 那 之 其",
}

STOP_WORDS = frozenset(word for words in _FUNCTION_WORDS.values() for word in words.split())
