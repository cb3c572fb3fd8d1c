"""What a student's sentence claims about the whole run. In any doubt, it claims nothing.

"It does not converge until epoch 3" is true of a run that stops. So a claim needs the run as its
subject, and no word that limits it to a part of the run or makes it a supposition.
"""

import re


def _words(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{pattern})(?!\w)", re.IGNORECASE)


_RUN = (
    r"(?:^|it |they |(?:algorithm|rule|perceptron|training|learning|procedure|process|run|network"
    r"|model|weights|knobs) )(?:(?:will|does|do|has|have|is|are|can|keeps?|just|then|thus"
    r"|therefore|finally|eventually|always|indeed) ){0,3}"
)
_NOT = r"(?:not|cannot|(?:does|do|wo|ca|is)n['’]?t)(?: ever| going to)?"
_END = r"(?:stop|converge|settle|terminate|halt)"
_NO_CHANGE = r"weights (?:(?:do not|don['’]?t) change any ?more|no longer change|stop changing)"

_NEVER = _words(
    rf"{_RUN}(?:never (?:{_END}|end)[sd]?|diverges?"
    r"|(?:go(?:es)? on|runs?|repeats?|continues?) (?:for ?ever|endlessly|indefinitely)"
    r"|(?:cycl(?:es?|ing)|loop(?:s|ing)?|oscillat(?:es?|ing))(?! over| through))"
    r"|(?:there is|in|enters) (?:a|an endless|an infinite) (?:cycle|loop)"
)
_DOES_NOT = _words(rf"{_RUN}{_NOT} (?:{_END}|end)|no convergence")
_CONVERGES = _words(rf"(?:{_RUN}|(?<=[>→⇒] ))(?:converge[sd]?|settle[sd]?)")
_STOPS = _words(rf"{_RUN}(?:(?<!^)stop(?! changing)|stops|stopped|terminate[sd]?|halts?)")
_AT_REST = _words(_NO_CHANGE)

_SUPPOSES = _words(
    r"if|unless|whether|when(?:ever)?|once|would|could|should|might|may(?:be)?|perhaps|probably"
    r"|thought|expected|seem\w*|looks?|looked|almost|nearly|either|or|only|otherwise|suppose"
    r"|sure|know|mean|whereas|another|other|xor"
)
_FOR_A_TIME = _words(r"until|till|yet|so far|at first|initially|before|a while|still|but")
_PART = _words(
    r"epochs?|pass(?:es)?|iterations?|rounds?|steps?|rows?|records?|here|there(?! is| are)|now"
    r"|first|wrong|mistakes?|errors?|misclassified|early|immediately|quickly|at once|right away"
)
_START = _words(r"start\w*|began|begin\w*|initial\w*|old|were|was|also|too")
_REPEATS = _words(r"repeat\w*|same|back|again|(?<!no )(?:cycl|loop)\w*")
_REASON = _words(r"because|since|as|:")
_FINAL = _words(r"final(?:ly)?|in the end|learn(?:ed|t)|solution")

_YES = _words(r"y|yes|yeah|yep|yup|true|of course|it (?:does|will|did)(?=\W*$)")
_NO = _words(
    rf"nope|nah|false|never|it (?:does |will )?{_NOT}(?=\W*$)"
    r"|no?(?=\s*(?:$|[,.;:!(–—-])| (?:it|its|the|they|this|there|we|i|because|since|as|never)\b)"
)


def yes_or_no(answer: str) -> bool | None:
    """What an answer to "Does it stop?" begins by saying, or None if it is no plain yes or no."""
    if re.match(r"\w+(?:\?|/| (?:and|or) (?:yes|no)\b)", answer, re.IGNORECASE):
        return None
    if _YES.match(answer):
        return True
    return False if _NO.match(answer) else None


def says_it_stops(sentence: str) -> bool | None:
    """Whether a sentence says that the run stops, or never does. None if neither, or both."""
    if "?" in sentence or _SUPPOSES.search(sentence) or _FOR_A_TIME.search(sentence):
        return None
    never = _NEVER.search(sentence) or _of_whole_run(_DOES_NOT, sentence)
    stops = bool(_CONVERGES.search(sentence))
    if not _REPEATS.search(sentence):  # the work on a cycle stops too
        stops = stops or bool(_STOPS.search(sentence)) or _of_whole_run(_AT_REST, sentence)
    return None if bool(never) == stops else stops


def may_give_final_weights(sentence: str) -> bool:
    """Whether weights in this sentence would be the last ones, and not some from along the way."""
    if "?" in sentence or _SUPPOSES.search(sentence):
        return False
    if _FINAL.search(sentence) or says_it_stops(sentence):
        return True
    return not any(words.search(sentence) for words in (_PART, _START, _FOR_A_TIME, _REPEATS))


def _of_whole_run(claim: re.Pattern[str], sentence: str) -> bool:
    """Whether the claim is made, with no part of the run named but in a reason that follows."""
    if not (made := claim.search(sentence)):
        return False
    reason = _REASON.search(sentence, made.end())
    return not _PART.search(sentence[: reason.start() if reason else None])
