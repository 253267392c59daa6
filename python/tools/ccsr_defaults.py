"""Rules that turn a code's first CCSR category into its inpatient default.

AHRQ lists a code's categories alphabetically, so the first is often not the one that it picks for a
principal diagnosis. These rules are ours, and follow the order of precedence that AHRQ's defaults show.
"""

import re
from typing import NamedTuple


class Rule(NamedTuple):
    """Patterns for the start of the code, any part of its title, and the start of its first category."""

    category: str
    code: str
    title: str = ""
    first: str = ""


SELF_HARM = "intentional self-harm|^suicide attempt"
ADDICTIVE_DRUG = "T40|T410|T42[67]|T436"

# Intent comes before the agent, and the harm before its external cause.
INJURIES = [
    Rule("MBD034", "T.{5}S", SELF_HARM),
    Rule("MBD027", "T.{5}D", SELF_HARM),
    Rule("MBD012", "T", SELF_HARM),
    Rule("MBD034", f"({ADDICTIVE_DRUG}).*S$", "^poisoning"),
    Rule("INJ020", "T1[5-9]", first="EXT"),
    Rule("INJ022", "T3[6-9]|T4|T50", first="EXT"),
    Rule("INJ023", "T5[1-9]|T6", first="EXT"),
    Rule("INJ021", "T7[135]", first="EXT"),
    Rule("INJ032", "T7[46]", first="EXT"),
]

# The category for any dental condition only cuts across others, and is never a default.
DENTAL = [
    Rule(category, code, first="DEN")
    for code, category in {
        "S.{5}S": "INJ073",
        "S01.{3}A": "INJ011",
        "S01": "INJ048",
        "S02.{3}[AB]": "INJ001",
        "S02": "INJ038",
        "S034.{2}A": "INJ024",
        "S034": "INJ061",
        "S03.{3}A": "INJ007",
        "S03": "INJ044",
        "S09.{3}A": "INJ027",
        "S09": "INJ064",
        "K0": "DIG002",
        "[ABKR]": "DIG003",
        "M2": "MUS029",
        "M35": "MUS024",
        "M": "MUS010",
        "Z01": "FAC014",
        "Z": "FAC009",
    }.items()
]

# Pregnancy and the newborn period come before the organ that is affected.
OTHER_SYSTEM = "(?!PRG|PNL)"
OBSTETRIC_AND_NEWBORN = [
    Rule("PRG003", "O03"),
    Rule("PRG004", "O0[47]"),
    Rule("PRG007", "O08"),
    Rule("PRG020", "O1[0136]"),
    Rule("PRG019", "O24|O9981"),
    Rule("PRG025", "O29|O74"),
    Rule("PRG013", "O35", first=OTHER_SYSTEM),
    Rule("PRG018", "O4[45]"),
    Rule("PRG023", "O67"),
    Rule("PRG027", "O72"),
    Rule("PRG027", "O8[5-9]|O90", first=OTHER_SYSTEM),
    Rule("PRG023", "O", "childbirth", OTHER_SYSTEM),
    Rule("PRG027", "O", "puerperium|lactation", OTHER_SYSTEM),
    Rule("PRG028", "O", first=OTHER_SYSTEM),
    Rule("PNL009", "A33|A50|P23|P3[5-7]"),
    Rule("PNL015", "P043|Q860"),
    Rule("PNL014", "P04[124]|P961", "drug|use of"),
    Rule("PNL007", "P58"),
    Rule("PNL010", "P00"),
    Rule("PNL013", "P", first=OTHER_SYSTEM),
]

# The site of an infection comes before the organism, but for tuberculosis and venereal disease.
ORGANISM = "INF00[3489]"
INFECTIONS = [
    Rule("INF001", "A1[5-9]"),
    Rule("INF010", "A5[1-9]|A6[0-4]"),
    Rule("INF009", "B5[0-4]|B73"),
    Rule("NVS001", "A|B[0-8]|G00", "meningitis", ORGANISM),
    Rule("NVS002", "A|B[0-8]|G", "encephalitis", ORGANISM),
    Rule("NVS003", "A8[0-289]"),
    Rule("NVS002", "A8[3-6]"),
    Rule("NVS015", "[AB]", "polyneuropathy|polyneuritis", ORGANISM),
    Rule("RSP002", "J1[2-6]|A481|B59", first=ORGANISM),
    Rule("RSP002", "A|B[0-8]", r"\bpneumoni(a|c|tis)\b", ORGANISM),
    Rule("RSP016", "B4", r"\bpulmonary", ORGANISM),
    Rule("RSP002", "A|B3", r"\bpulmonary", ORGANISM),
    Rule("RSP003", "J09|J1[01]"),
    Rule("RSP004", "J03"),
    Rule("RSP005", "J2[01]"),
    Rule("RSP006", "J02|A36[0-2]"),
    Rule("MUS001", "A|B[0-8]|M00", "arthritis", ORGANISM),
    Rule("MUS002", "A", "osteomyelitis", ORGANISM),
    Rule("MUS027", "M650|M710"),
    Rule("SKN001", "A", "cutaneous|^erysipelas", ORGANISM),
    Rule("SKN007", "B[0-8]", r"\b(sub)?cutaneous|of skin|dermatitis", "INF00[48]"),
    Rule("DIG016", "K61"),
]

# A cause comes before its effect: the substance, the drug, the cancer or the operation.
CAUSES = [
    Rule("MBD017", "F10", first="MBD00"),
    Rule("MBD018", "F11", first="MBD00"),
    Rule("MBD019", "F12", first="MBD00"),
    Rule("MBD020", "F13", first="MBD00"),
    Rule("MBD021", "F1[45]", first="MBD00"),
    Rule("MBD022", "F16", first="MBD00"),
    Rule("MBD023", "F18", first="MBD00"),
    Rule("MBD025", "F19", first="MBD00"),
    Rule("NEO074", "[DEHK]", r"chemotherapy|antineoplastic|\(due to\) neoplasm|tumor lysis"),
    Rule(
        "INJ030",
        "D[5-7]|E[0-6]|[HIKN]",
        "drug.induced|(due to|induced by) (other |unspecified )?drug",
        "(?!END00[23])",
    ),
    Rule("END014", "E89"),
    Rule("EAR005", "H95"),
    Rule("CIR038", "I97"),
    Rule("RSP017", "J95"),
    Rule("DIG024", "K91", first="DIG01"),
    Rule("MUS037", "M96", first="MUS"),
    Rule("GEN026", "N99"),
    Rule("INJ037", "T81", first="INF"),
]

# Failure of the heart or the kidneys comes before the hypertension behind it. Stage 5 kidney disease
# comes before heart failure.
ORGAN_FAILURE = [
    Rule("CIR019", "I0981|I110|I130"),
    Rule("GEN003", "I1[23]"),
]

# A disease comes before its gangrene, perforation, stone, allergy or other manifestation.
DISEASES = [
    Rule("END003", "E09|E1[013]", first="CIR"),
    Rule("NVS020", "G46|G92"),
    Rule("CIR011", "I25", first="CIR005"),
    Rule("RSP007", "J30"),
    Rule("DIG009", "K35"),
    Rule("DIG010", "K4[0-6]"),
    Rule("DIG025", "K55"),
    Rule("DIG013", "K57"),
    Rule("SKN005", "L23"),
    Rule("SKN002", "L2[07]|L4[03]|L5[013]|L9[35]"),
    Rule("SKN007", "L30|L56", first="INJ"),
    Rule("SKN004", "L9[78]", first="MUS"),
    Rule("MUS003", "M05"),
    Rule("MUS024", "M3[0-2]|M350"),
    Rule("MUS011", "M45|M488"),
    Rule("MUS035", "M83", first="MUS"),
    Rule("GEN009", "N02"),
    Rule("GEN010", "N06"),
    Rule("GEN006", "N13", first="GEN005"),
    Rule("GEN013", "N49"),
]

RULES = INJURIES + DENTAL + OBSTETRIC_AND_NEWBORN + INFECTIONS + CAUSES + ORGAN_FAILURE + DISEASES


def default_category(code: str, title: str, first: str) -> str:
    """The category of the first rule that fits, or else the code's first category."""
    for rule in RULES:
        if re.match(rule.code, code) and re.match(rule.first, first) and re.search(rule.title, title.lower()):
            return rule.category
    return first
