"""Which place names are a supplier's address: "(Qiagen, Hilden, Germany)"."""

from collections.abc import Iterator, Sequence

import regex

_PLACE = "\ue000"  # stands for each character of a place name
_BEFORE, _AFTER = 300, 150  # characters that are looked at


def _words(words: str, flags: int = 0) -> "regex.Pattern[str]":
    return regex.compile(rf"\b(?:{'|'.join(words.split())})(?!\w)", flags)


_FIRM = _words(
    r"""(?i:inc|ltd|llc|gmbh|corp|corporation|s\.r\.l|s\.p\.a|pty|pvt) Co\b(?!-) KGaA Limited
    Company Technolog(?:y|ies) Scientific \w*[Bb]io-?(?:sciences?|systems?|[Tt]ech\w*|labs|logicals)
    Instruments? Diagnostics? Software Systems Laboratories Labs Electronics Chemicals? Industries
    Pharmaceuticals? Pharma Products Devices Microsystems Life\sSciences? Statistical\sComputing
    (?i:qiagen|invitrogen|thermo\s?fisher|sigma|merck|millipore|promega|bio-?rad|takara|illumina)
    (?i:gibco|abcam|agilent|biom[eé]rieux|eppendorf|graphpad|statacorp|mathworks|perkin\s?elmer)
    Thermo Roche Becton Beckman Corning Olympus Zeiss Nikon Leica Lonza Abbott Siemens Oxoid Difco
    Microsoft IBM SPSS SAS ESRI Esri ATCC BEI 3\s?M BD GE Macrogen Eurofins Sartorius Shimadzu
    Bruker (?<=\p{Ll}\s)(?:B\.?V|AG)"""
)
_PRODUCT = regex.compile(
    _words(
        r"""using kits? software version v?\d+\.(?:0|\d+\.\d+) packages? programs? reagents? assays?
        systems? instruments? devices? machines? models? platforms? apparatus units? workstations?
        \w*meters? \w*scopes? \w+[yi][sz]ers? \w*cyclers? sequencers? samplers? readers? counters?
        medium media broth agar buffer solution beads columns? plates? tubes? filters? membranes?
        \w*antibod(?:y|ies) \w+(?:er|pt|cle|d|in|te)ase mix vectors? primers? probes?
        traps? cameras? masks? cat elisa \w*pcr fbs dmem bovine""",
        regex.IGNORECASE,
    ).pattern
    + "|[®™]",
    regex.IGNORECASE,
)
_SUPPLIED = regex.compile(
    r"\b(?:(?:purchased|bought|ordered|procured) from|(?:supplied|manufactured|synthesi[sz]ed) by"
    r"|(?P<weak>(?:obtained|provided|acquired) (?:from|by)|from))"
    r" (?:the )?\p{Lu}[^\s,]*(?: \p{Lu}[^\s,]*){0,4}"
    rf"[ ,{_PLACE}]*$"
)
_SITE = _words(
    r"""hospitals? clinics? universit\w+ schools? college ministry institut\w* cent(?:er|re)s?
    provinces? districts? count(?:y|ies) countr(?:y|ies) states? cit(?:y|ies) towns? villages?
    regions? areas? sites? locations? localities islands? parks? reserves? forests? rivers? lakes?
    farms? markets? stations? caves? zoos? municipalit(?:y|ies) prefectures? communit(?:y|ies)
    patients? cases? cohorts? populations? samples? strains? isolates? outbreaks? stud(?:y|ies)""",
    regex.IGNORECASE,
)
_FIELDWORK = _words("collected sampled trapped captured caught recruited conducted located visited")
_NO_ADDRESS = regex.compile(r"\b(?:e\.g|i\.e|et al|Fig(?:ure)?s?|Tables?)\b|\b[nN] ?=|%|°")
_BRACKETS = regex.compile(r"\([^()]*\)|\[[^\[\]]*\]")
_OPEN = regex.compile(r"(?r)[(\[]")
# Read backwards from a name: the places before it in its address, with their postcodes.
_ADDRESS = regex.compile(
    rf"(?r)(?:[{_PLACE}\s,|]|\b\d{{4,6}}\b|\b(?:St|Ft)\.|\b(?:Province|City)\b)*$"
)
_IN_PROSE = regex.compile(r"(?r)\b(?:in|at|from|of|to|the|across|between|near|for|and|or)$")
_ENDS_ADDRESS = regex.compile(rf"(?:[{_PLACE}\s,.-]|\p{{Lu}}\w*+|\d++)*+(?:[;:)\]]|(?<=, )\w)")
_MAKER = regex.compile(r"(?:^|[,;] )(?:\S*?\p{Lu}|\d)[^,;]*+[,;]?$")  # the last part is a name


def mark_suppliers(text: str, spans: Sequence[tuple[int, int]]) -> Iterator[bool]:
    """For each place name, given by its offsets, whether it says where a product's maker is."""
    pieces, done = [], 0
    for start, end in sorted(spans):
        if not _FIRM.fullmatch(text[start:end]):  # "Corning" and "Eppendorf" are towns too
            pieces += [text[done:start], _PLACE * (end - max(start, done))]
            done = max(done, end)
    masked = "".join([*pieces, text[done:]])
    for start, end in spans:
        left = max(start - _BEFORE, 0)
        before = _flat(masked[left:start].rpartition("\n\n")[2])
        after = _flat(masked[end : end + _AFTER].partition("\n\n")[0])
        yield _is_supplier(before, text[start:end], after)


def _flat(text: str) -> str:
    """On one line, and without the brackets that open and close in it."""
    return _BRACKETS.sub("", _BRACKETS.sub("", text)).replace("\r", "").replace("\n", " ")


def _is_supplier(before: str, name: str, after: str) -> bool:
    lead = before[: _ADDRESS.search(before).start()]  # type: ignore[union-attr]
    if _IN_PROSE.search(lead):
        return False
    bracket = _OPEN.search(lead)
    if bracket is None:
        return "," in before[len(lead) :] and _ends_in_supplier(lead)
    outside, inside = lead[: bracket.start()].rstrip(), lead[bracket.end() :]
    item = inside.rpartition(";")[2]
    if _FIRM.search(item) or _FIRM.fullmatch(name):
        return True
    if not _ENDS_ADDRESS.match(after) or _NO_ADDRESS.search(item + regex.split("[;)]", after)[0]):
        return False
    return _follows_product(outside, inside)


def _ends_in_supplier(text: str) -> bool:
    last = " ".join(text.split()[-2:])
    if _FIRM.search(last) and not _SITE.search(" ".join(text.split()[-8:])):
        return True
    supplied = _SUPPLIED.search(text)
    if not supplied or _SITE.search(supplied[0]):
        return False
    return not supplied["weak"] or bool(_PRODUCT.search(text[-100:]))


def _follows_product(outside: str, inside: str) -> bool:
    """For a bracket that names no firm that we know."""
    words = outside.split()
    if _PRODUCT.search(inside) and _MAKER.search(inside):
        return True
    if _ends_in_supplier(outside):
        return True
    if _SITE.search(" ".join(words[-1:])) or outside.endswith(_PLACE):
        return False
    if _PRODUCT.search(" ".join(words[-2:])):
        return True
    if _SITE.search(inside) or _SITE.search(" ".join(words[-3:])):
        return False
    if _FIELDWORK.search(" ".join(words[-6:])):
        return False
    return bool(_MAKER.search(inside) or _PRODUCT.search(" ".join(words[-6:])))
