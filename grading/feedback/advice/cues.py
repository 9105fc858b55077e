"""Words that show what a student's sentence does. Advice needs them to agree with the models."""

import re


def _cue(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.IGNORECASE)


_AUTHOR = r"\b(?:a[ur]{1,2}th[oeu]{1,2}r|writt?er|narrator|art[iac]{2,3}[le]{2}|passage|text)"

VERDICT = _cue(
    r"\b(?:sh?ould\w*|must|ought|(?:i|we) (?:\S+ ){0,2}(?:dis)?agree"
    r"|i(?: am|['’]?m) (?:\w+ ){0,2}(?:for|against)|(?:do ?n['’]?t|do not|we) (?:need|have to)"
    r"|(?:want|would like|urge|encoura?ge) you|i rec+om+end|my (?:opinion|position|view|belief)\w*"
    r"|(?:is|are|be)(?:n['’]?t)? (?:(?:not|an?|the|very|\w+ly) )*(?:good|bad|best|great|worth\w*"
    r"|valu\w+|wrong|right|better|useful|helpful|important|benefi\w+|dangerous|amazing)"
    r"|(?:has|have|are) (?:\w+ ){0,3}(?:advantages|benefits)"
    r"|(?:good|great|bad|poor|excellent|terri\w+) job)\b"
)
STANCE = _cue(rf"{VERDICT.pattern}|\b(?:i|we) (?:\S+ ){{0,2}}(?:think|bel[ie]{{1,2}}ve|feel)\b")
# A verdict on how an author has argued, rather than on the author's subject.
JUDGES_THE_AUTHOR = _cue(
    rf"(?:{_AUTHOR}|\b(?:he|she|they) (?:\S+ ){{0,2}}(?:do|did|support))\w*\b.*?"
    r"\b(?:(?<!as )(?<!may )(?<!how )well|job|good at|effective\w*|convinc\w+|persua\w+"
    r"|very \w+ly|succe\w+|fail\w*|poorly|weak\w*|strong\w*|enough|lack\w*|thorough\w*"
    r"|(?:not|n['’]?t) (?:\w+ )?support|(?:good|great|solid|valid|little|plenty of) "
    r"(?:\w+ )?(?:details?|evidence|points?|reasons?|support|arguments?|examples?|facts)"
    r"|support\w* (?:\w+ ){1,5}(?:good|great))\b"
    r"|\b(?:(?:well|poorly)[- ](?:support|argu|writt)|supported (?:\w+ ){0,3}(?:well|poorly))"
)
REPORTS_THE_AUTHOR = _cue(
    rf"{_AUTHOR}\w*,? (?:\w+ )?(?:suggest|argue|claim|state|say|describe|present|talk|bel[ie]+ve)"
    rf"|^the {_AUTHOR}\b(?!.*\b(?:i|my|me)\b)"
)
ANNOUNCES = _cue(
    r"\b(?:i|we|essay)(?: will|['’]ll|(?: am|['’]?m| is| are) going to) (?:\w+ ){0,2}"
    r"(?:expl|tell|dis+c|talk|show|writ|giv|present|inform)"
)
GIVES_REASONS = _cue(
    r"\b(?:bec\w{2,4}e|since|due to|by \w+ing|(?:to|could|would|will|can) help)\b"
    r"|,[^,]{0,200},[^,]{0,200} and "
)
OWN_COMMENT = _cue(
    r"\b(?:because|but|so|which|shows?|means?|i|you|maybe|if|could|would|important|good|bad|this"
    r"|audience|readers?)\b"
)
SIGNPOST = _cue(
    r"(?:(?:the |my )?(?:one|another|first|second|third|next|last|final) "
    r"(?:reason|way|thing|example|point|benefit|advantage|problem)"
    r"|(?:first|second) of all|last but not least|in (?:addition|conclusion|contrast|the end)"
    r"|(?:first|second|third|next)(?=,)|(?:first|second|third|last|final|additional)ly"
    r"|furthermore|moreover|however|on the other hand|all in all|overall|to conclude)\b"
)
LINKS_BACK = _cue(
    r"\b(?:first\w*|second\w*|third\w*|next|last\w*|final\w*|another|other|also|addition\w*|however"
    r"|further\w*|moreover|although|though|while|despite|but|besides|similarly|not only|start"
    r"|begin|one|this|these|now|then|along|even|aside|too)\b"
)
QUOTE_MARK = _cue("[\"“”¨]|''")
VAGUE_WORDS = re.compile(r"\b(?:things?|stuff|a ?lot|good|bad|cool)\b")
