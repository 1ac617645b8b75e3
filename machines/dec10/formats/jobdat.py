"""The job data area: the words below 140 that the monitor, LINK and a program share."""

UUO, JB41, ERR, REL, DDT, HRL, SYM, USY = 0o40, 0o41, 0o42, 0o44, 0o74, 0o115, 0o116, 0o117
SA, FF, REN, APR, CNI, TPC, OPC, COR = 0o120, 0o121, 0o124, 0o125, 0o126, 0o127, 0o130, 0o133
INT, OPS, VER, DA = 0o134, 0o135, 0o137, 0o140
SDD, S41 = 0o114, 0o122  # a SAV file begins at 114, so it keeps the words DDT and JB41 here
HIGH_ORIGIN = 0o400000
HIGH_DATA = 0o10  # the words at the foot of a high segment that hold copies of some of these

SYMBOLS = {
    ".JBUUO": UUO, ".JB41": JB41, ".JBERR": ERR, ".JBREL": REL, ".JBBLT": 0o45, ".JBDDT": DDT, ".JBHRL": HRL,
    ".JBSYM": SYM, ".JBUSY": USY, ".JBSA": SA, ".JBFF": FF, ".JBPFH": 0o123, ".JBREN": REN, ".JBAPR": APR,
    ".JBCNI": CNI, ".JBTPC": TPC, ".JBOPC": OPC, ".JBOVL": 0o131, ".JBCOR": COR, ".JBINT": INT, ".JBOPS": OPS,
    ".JBCST": 0o136, ".JBVER": VER, ".JBDA": DA, ".JBHDA": HIGH_DATA,
}  # fmt: skip
