"""What the compilers can complain of."""

# The error numbers of IBM's compiler. Those from 5 on are the manual's, and 1 to 4 are recalled.
COMPILE_ERRORS = {
    1: "the statement is malformed",
    2: "subscripts do not match a DIMENSION",
    3: "a floating number stands where an integer is needed",
    4: "the symbol table is full, or loops and operations are nested too deeply",
    5: "fixed and floating numbers are mixed",
    6: "a name has more than five characters",
    7: "an IF is malformed",
    8: "a comma follows the statement number of a DO",
    9: "a DIMENSION is malformed",
    10: "a FORMAT has no number, or is misspelt",
    11: "a FORMAT has a bad item",
    12: "a record is wider than 87 characters",
    13: "input or output names no FORMAT",
}
BAD_SUBSCRIPTS = "ERROR NO. 2"
FLOATING_INDEX = "ERROR NO. 3"
MIXED_MODE = "ERROR NO. 5"
LONG_NAME = "ERROR NO. 6"
BAD_IF = "ERROR NO. 7"
COMMA_IN_DO = "ERROR NO. 8"
BAD_DIMENSION = "ERROR NO. 9"
BAD_FORMAT = "ERROR NO. 10"
BAD_FORMAT_ITEM = "ERROR NO. 11"
RECORD_TOO_WIDE = "ERROR NO. 12"
NO_FORMAT = "ERROR NO. 13"
