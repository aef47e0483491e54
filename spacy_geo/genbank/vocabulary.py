"""Words of records and tables that are no place names, although some village bears each."""

import re

_MISSING = re.compile(
    r"(?:missing\b.*|not[ _](?:applicable|collected|provided|available|known|determined|recorded"
    r"|specified|reported)|restricted[ _]access|unknown|unk|unspecified|uncalculated|none|null"
    r"|(?-i:nan|NaN)|n[./]?a\.?|n[./]d\.?|#n/a|[\W_]*)",
    re.IGNORECASE,
)


def is_missing(value: str) -> bool:
    """INSDC's missing-value terms, and those of spreadsheets, R and Nextstrain."""
    return _MISSING.fullmatch(value.strip()) is not None


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# They may stand inside a name, as in "Rio de Janeiro".
PARTICLES = _words("de del da do dos das di du la le el al of on upon am an der sur en et y e and")
# Beside a name they do not change which place is meant.
FILLERS = PARTICLES | _words(
    """the in at near nr from around outside vicinity suburb suburbs km m mi miles n s e w ne nw se
    sw north south east west northern southern eastern western northeast northwest southeast
    southwest northeastern northwestern southeastern southwestern central rural urban coastal depto
    dept dpto mpio mun municipal prov pref dist distt co cty lga woreda zone taluk tehsil upazila
    subregion locality barangay tambon special administrative"""
)
# Beside a name they make it the name of something else, which may lie far off.
LANDMARKS = _words(
    """river creek stream lake pond lagoon reservoir dam estuary bay gulf strait sea ocean coast
    beach reef cay atoll island islands archipelago mountain mountains mount hill hills range ghats
    plateau plain plains valley canyon cave caves forest woods grove park reserve sanctuary refuge
    garden gardens farm ranch plantation station road street avenue highway route university univ
    college campus institute hospital clinic zoo market airport port border national nature natural
    wildlife botanical research experimental center centre school laboratory lab provincial
    biological biosphere conservation peninsula serra sierra cerro monte lago laguna isla ilha
    playa praia parque reserva fazenda finca hacienda foret lac oued wadi"""
)
COMMON = (
    FILLERS
    | LANDMARKS
    | _words(
        """new old upper lower middle great little san santa sao saint st ban rio no not yes to by
        for with or as is per this study present report ref reference table figure fig page total
        site sites location origin source host year date sample samples isolate isolates strain
        strains virus clade lineage group type genotype subtype gene complete partial wild
        domestic field culture cell vero vaccine passage clone control imported travel unknown other
        positive negative male female adult child juvenile patient case human man homo sapiens dog
        canine cat feline cattle cow calf bull bovine buffalo horse equine mule donkey camel sheep
        ovine goat pig swine boar fox wolf jackal coyote skunk raccoon badger mongoose bat bats
        rat mouse mice vole mole shrew rodent squirrel rabbit hare deer elk bear lion tiger mink
        monkey bird avian chicken duck goose swan gull crow raven jay magpie hawk eagle falcon owl
        robin sparrow pigeon dove quail teal mallard heron crane mosquito tick ticks culex aedes
        anopheles pool fish salmon trout blue red black white gray grey green american brain blood
        serum plasma saliva swab stool feces urine liver lung kidney heart spleen skin tissue milk
        water soil sediment sewage environment wetland mangrove leaf root air dead alive fatal mild
        severe spring summer autumn fall winter january february march april may june july august
        september october november december jan feb mar apr jun jul aug sep sept oct nov dec
        bank genbank institutes health science country"""
    )
)
