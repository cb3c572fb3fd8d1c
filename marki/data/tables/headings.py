"""What a column's heading says of it. Each pattern is for a heading as `plain_name` gives it."""

import re

from marki.data.labels import folded

# The first rank wins, since `class` is an input beside `survived`.
TARGET_RANKS = (
    re.compile(r"(class )?labels?|targets?|target class|desired( output)?|survived|churn|标签"),
    re.compile(
        r"(class|label|category)( id| name)?|classes|kind|species|outcome|diagnosis|output|result"
        r"|klasse|classe|clase|класс|类别"
    ),
)
ONE_OF_TARGETS = re.compile(r"(t|y|target|label|out|output|class) ?\d+")
INPUT = re.compile(r"x ?\d+")
ID = re.compile(r"(.* )?(id|uuid)|id( .*| ?(no|nr|number))")
COUNTER = re.compile(
    r"#|№|n[°º]|no|nr|num|number|index|idx|row|record|sample|pattern|example|case|item|obs"
    r"|(s|sl|sr|serial|row|record|sample|lfd)[. ]*(no|nr|number|#)|编号|序号|番号"
)
SERIAL_NUMBER = re.compile(r".* (number|no|nr)|.+nummer")
PANDAS_INDEX = re.compile(r"|level \d|unnamed: \d(\.\d)?")
ROW_NAME = re.compile(r"(.* )?(name|file|filename)")
REMARKS = re.compile(
    r"((note|remark|comment|description)s?|.* (notes|remarks|comments|suggestions))[?:]?"
    r"|bemerkung(en)?|kommentare?|примечани[ея]|备注"
)


def plain_name(heading: str) -> str:
    """In lower case, with `PatientID` and `patient_id` both as `patient id`."""
    return folded(re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", heading))


def names_a_target(heading: str) -> bool:
    """Whether it is a word such as `label` or `class`."""
    return any(rank.fullmatch(plain_name(heading)) for rank in TARGET_RANKS)


def names_an_id(heading: str) -> bool:
    """Whether it is one that ids or row numbers often have."""
    return any(pattern.fullmatch(plain_name(heading)) for pattern in (ID, COUNTER))
