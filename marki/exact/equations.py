"""Normal equations solved exactly, by Dixon's p-adic lifting.

Elimination in fractions would take minutes on a few hundred unknowns. This inverts the matrix
once modulo a prime, and then finds the answer one base-p digit at a time.
"""

import math
from collections.abc import Callable
from fractions import Fraction

import numpy as np

from marki.exact.limbs import joined, split
from marki.exact.scaled import ROOM, Array, Scaled, magnitude

_PRIME = 2**24 - 3  # int64 holds a sum of 32,000 products of two residues


def answer_size(gram: Array) -> int:
    """No numerator or denominator of the answer is larger (Cramer's rule, Hadamard's bound)."""
    return max(len(gram), 1) * math.prod(max(entry, 1) for entry in gram.diagonal().tolist())


def solve(gram: Array, right: Array) -> Scaled:
    """The exact y with gram·y = right, for a Gram matrix of integers and a vector of 0s and 1s.

    Where a row depends on earlier ones, its entry of y is 0.
    """
    size, inverse, times_gram = answer_size(gram), _inverse(_residues(gram)), _multiplier(gram)
    places = math.floor(math.log(2 * size**2, _PRIME)) + 2
    digits = np.empty((places, len(gram)), np.int64)
    for place in range(places):
        digits[place] = inverse @ _residues(right) % _PRIME
        right = (right - times_gram(digits[place])) // _PRIME
    # Rational reconstruction: the common denominator, and the signed numerators over it.
    modulus, per, numerators = _PRIME**places, 1, np.zeros(len(gram), object)
    for row, value in enumerate(_numbers_of(digits)):
        numerator = (value * per + size) % modulus - size
        if numerator > size:
            more = Fraction(numerator, modulus).limit_denominator(size).denominator
            per, numerators = per * more, numerators * more
            numerator = (numerator * more + size) % modulus - size
        numerators[row] = numerator
    return Scaled(numerators, per)


def _multiplier(matrix: Array) -> Callable[[Array], Array]:
    """A function for matrix·digits. Long entries are cut into limbs, to multiply in int64."""
    bits = (ROOM // (_PRIME * max(len(matrix), 1))).bit_length() - 1
    limbs = math.ceil(magnitude(matrix).bit_length() / bits)
    if limbs <= 1:
        return matrix.astype(np.int64).dot
    parts = np.ascontiguousarray(split(matrix.T, limbs, bits).T)
    return lambda digits: joined(parts @ digits, limbs, bits)


def _numbers_of(digits: Array) -> Array:
    """The number that each column's digits spell, least first. Pairing them keeps it quick."""
    numbers, base = digits.astype(object), _PRIME
    while len(numbers) > 1:
        low, high = numbers[::2].copy(), numbers[1::2]
        low[: len(high)] += high * base
        numbers, base = low, base * base
    return np.asarray(numbers[0])


def _residues(counts: Array) -> Array:
    return (counts % _PRIME).astype(np.int64)


def _inverse(a: Array) -> Array:
    """Gauss–Jordan in place. In a Gram matrix a zero pivot means a dependent row."""
    for k in range(len(a)):
        row, column = a[k] % _PRIME, a[:, k] % _PRIME
        pivot, row[k], a[:, k] = int(row[k]), 1, 0
        reciprocal = pow(pivot, -1, _PRIME) if pivot else 0
        row = row * reciprocal % _PRIME
        a -= np.outer(column, row)
        a[k] = row
    return a % _PRIME
