"""Code for expressions.

The CU can only add, subtract and compare 24-bit integers, so all other arithmetic is done in the PEs, even on CU
values. A PE integer is a sign and a 48-bit magnitude; a CU integer is an ACAR's index field, with the rest clear.

The generator is built up in layers, each a subclass of the one before: `base`, `calls`, `operands`, `routing`, `in_cu`,
`booleans` and `in_pes`.
"""
