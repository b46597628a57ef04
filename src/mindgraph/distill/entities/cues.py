"""The words around a name that show what it is. BEFORE patterns end at the name, AFTER ones start there."""

import re


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


def _before(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{pattern}) $")


def _after(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"(?:{pattern})\b")


FUNCTION_WORDS = _set(
    """a about above after again against all almost already also always am an and another any anyone
    anything are around as at back be because been before being below between both but by can cannot could
    dear did do does done down during each either else even ever every everyone everything few for from
    had has have he hello her here hey hi him his how however i if in inside instead into is it its just
    let lets like many maybe me might more most much must my myself near neither never no nobody none nor
    not nothing now of off often oh on once one only onto or other our out outside over per please rather
    really same shall she should since so some someone something sometimes soon sorry still such than
    thank thanks that the their them then there these they this those though through to today tomorrow
    tonight too two three four five six seven eight nine ten under unless until up us usually very via was
    we well were what when where whether which while who whose why will with within without would yes
    yesterday yet you your"""
)
DETERMINERS = _set("the my our a an this that")
# They describe a thing, and are no part of its name.
DESCRIPTIONS = _set(
    """new old big small little whole entire main first second third last next latest current final same other
    best good bad great quick simple long short full real right wrong weird nasty stupid default favourite
    favorite upcoming existing original previous usual own local daily weekly monthly"""
)
SURNAME_TITLES = _set("dr mr mrs ms mx prof professor")
TITLES = SURNAME_TITLES | _set("sir aunt auntie uncle")
PARENTS = {"mum": "Mum", "mom": "Mom", "dad": "Dad", "grandma": "Grandma", "grandpa": "Grandpa"}
NAME_PARTICLES = _set("de da do van von der del di la le bin al")
PLACE_ENDINGS = _set(
    "street road avenue lane square park bay beach island islands valley lake river moor hill bridge station "
    "airport county city dales district"
)
# With a word before them, these name a piece of work: "the billing migration".
WORK = _set(
    """migration refactor rewrite redesign rebrand launch release rollout upgrade integration audit review bug
    outage incident leak feature proposal report presentation talk paper chapter application campaign trip
    renovation refit move interview exam course workshop pitch deck prototype pipeline dashboard importer
    project plan budget contract renewal return cleanup overhaul experiment study survey party marathon flow
    issue problem page service module app site website"""
)
# These need none.
WORK_ALONE = _set(
    "dissertation thesis wedding mortgage visa novel podcast newsletter renovation marathon viva"
)
# Too general to tie two texts together, or to end a name.
VAGUE = _set(
    """thing stuff way time day week month year morning afternoon evening night weekend minute hour moment lot
    bit kind sort type part end start point idea question answer reason case fact example one people person
    rest top bottom side number name code file line error result output user problem issue work change list
    version option step goal rule place couple third half"""
)

_ROLE = (
    r"sister|brother|wife|husband|partner|girlfriend|boyfriend|fianc[eé]e?|son|daughter|kid|mother|father|mum|"
    r"mom|dad|aunt|uncle|cousin|niece|nephew|grand(?:ma|pa|mother|father|son|daughter)|in-law|friend|mate|"
    r"neighbou?r|(?:room|flat|house|team)mate|colleague|co-?worker|co-?founder|boss|manager|lead|cto|ceo|pm|"
    r"supervisor|advis[eo]r|mentor|teacher|tutor|coach|trainer|student|intern|assistant|doctor|dentist|gp|"
    r"therapist|physio|accountant|lawyer|solicitor|landlord|landlady|designer|engineer|developer|editor|"
    r"contact|contractor|builder|plumber|electrician|fitter|architect|recruiter"
)
PERSON_BEFORE = _before(
    rf"(?:my|our|his|her|their) (?:[\w-]+ ){{0,2}}(?:{_ROLE})(?:['’]?s name)?"
    r"(?:,| is(?: now| called)?| called| named)?|my name is|call me"
)
PERSON_AFTER = _after(rf"(?: is|,| \() ?(?:now )?(?:my|our) (?:[\w-]+ ){{0,2}}(?:{_ROLE})")
# These fit a person, and sometimes a firm or a program.
DEALT_WITH_BEFORE = _before(
    r"ask(?:ed)?|tell|told|met|meet|ping(?:ed)?|email(?:ed)?|phoned?|text(?:ed)?|remind|invited?|hired|"
    r"(?:talk(?:ed|ing)?|spoke|speak|chat(?:ted)?|meeting|call|lunch|dinner|coffee|pair(?:ed|ing)) "
    r"(?:to|with)"
)
ACTS_AFTER = _after(
    r" (?:said|says|told|asked|thinks|thought|wants|wanted|likes|loves|hates|prefers|suggested|mentioned|"
    r"agreed|insists|reckons|lives|joined|quoted|chose|approved|recommended|is allergic|is on leave)"
    r"|['’]s birthday"
)
NAMED_BEFORE = _before(r"(?<!\bi )(?<!\bwe )(?<!so-)called|named|codenamed?|(?:my|our) (?:dog|cat|puppy),?")
WORKED_ON = _before(r"work(?:ing|ed)? on|back (?:on|to)")
PROJECT_BEFORE = _before(
    r"(?:project|app|startup|product|game|site|repo|library|service)(?: is)? (?:called|named)|codenamed?|"
    r"(?:my|our) (?:side |new )?(?:project|app|startup),?|(?<!the )(?<!this )(?<!\ba )project"
)
PROJECT_AFTER = _after(r" (?:project|repo|codebase)| is (?:my|our) (?:[\w-]+ ){0,2}(?:project|app|startup)")
TOOL_BEFORE = _before(
    r"us(?:e[sd]?|ing)|install(?:ed|ing)?|(?:written|built|rewrote it|rewritten|coded) (?:in|with|on)|"
    r"learning|(?:switch|migrat|upgrad|port)\w* (?:[\w-]+ ){0,4}(?:to|from|off)|"
    r"(?:hosted|deploy\w*|runs?|running) (?:on|to)|(?:lint|test|build|manage|format)\w* with"
)
TOOL_AFTER = _after(
    r" (?:v?\d+\.\d+|apps?|code|components?|hooks?|crates?|modules?|services?|backend|frontend|server|api|"
    r"sdk|config|plugins?|tests?|webhooks?|compiler|developer|channel|workspace|charts?|cluster)"
)
PLACE_BEFORE = _before(
    r"(?:live[sd]?|living|based|born|grew up|staying|stay|holiday|vacation|office|flat|house|hotel) "
    r"(?:is )?(?:in|near)|visit(?:ed|ing)|"
    r"(?:fly(?:ing)?|flew|flights?|trains?|trip|travel\w*|relocat\w+|driving) (?:back )?(?:to|from)"
)
SOMEWHERE_BEFORE = _before(r"in|near|around|(?:mov(?:ed?|ing)|go(?:ing)?|went) (?:back )?(?:to|from)")
CLOSES_BEFORE = _before(
    r"(?:(?:switch|migrat|mov|port|chang)ed (?:[\w'’-]+ ){0,5}(?:from|off(?: of)?)|no longer (?:us\w+|on)|"
    r"stopped using|dropped|ditched|replaced|removed|uninstalled|cancell?ed|instead of|finished|completed|"
    r"fixed|resolved|solved|shipped|submitted|filed|(?:['’i]m|am|['’]re) done with|wrapped up)"
    r"(?: the| my| our| that)?"
)
CLOSES_AFTER = _after(
    r" (?:is|was|are|has been) (?:now |finally |all )?(?:done|finished|fixed|resolved|solved|complete|gone)"
    r"(?! (?:with|in|by|using|at)\b)"
)
NOT_YET = re.compile(r"(?:\b(?:not|never|once|when|until|if|after|before|havent|isnt)|n['’]t)\b[^.,;!?]*$")
VERB_AFTER = _after(r"['’]s| (?:and I|will|can|had|only|now|also|never|always|[a-z]+(?:s|ed))")
