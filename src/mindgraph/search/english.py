"""What keyword search knows about English beyond its endings."""

_STOP_WORDS = """
a about above after again against all also am an and any are as at be because been before being below
between both but by can could did do does doing done down during each few for from further had has have
having he her here hers herself him himself his how i if in into is it its itself just me might more most
must my myself no nor not of off on once only or other our ours ourselves out over own same shall she should
so some such than that the their theirs them themselves then there these they this those through to too
under until up us very was we were what when where which while who whom whose why will with would you your
yours yourself
"""
STOP_WORDS = frozenset(_STOP_WORDS.split())

# They frame a question and are no part of its subject: "what did I say about…".
FRAMING_WORDS = (
    "say tell talk discuss mention chat ask remember recall remind anything something happen please"
)

# A question has "what did I buy" where its answer has "I bought".
_IRREGULAR = """
become became|begin began begun|break broke broken|bring brought|build built|buy bought|catch caught
choose chose chosen|come came|draw drew drawn|drink drank drunk|drive drove driven|eat ate eaten
fall fell fallen|feed fed|feel felt|fight fought|find found|fly flew flown|forget forgot forgotten
freeze froze frozen|get got gotten|give gave given|go went gone goes|grow grew grown|hang hung|hear heard
hide hid hidden|hold held|keep kept|know knew known|lead led|learn learnt|leave left|lend lent|lose lost
make made|mean meant|meet met|pay paid|ride rode ridden|run ran|say said|see saw seen|seek sought|sell sold
send sent|shoot shot|show shown|sing sang sung|sit sat|sleep slept|speak spoke spoken|spend spent
stand stood|steal stole stolen|swim swam swum|take took taken|teach taught|tell told|think thought
throw threw thrown|understand understood|wake woke woken|wear wore worn|win won|write wrote written
rewrite rewrote rewritten|child children|person people|man men|woman women|foot feet|tooth teeth|mouse mice
"""
BASE_FORMS = {
    form: group.split()[0]
    for group in _IRREGULAR.strip().replace("\n", "|").split("|")
    for form in group.split()
}
