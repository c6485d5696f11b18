"""Numbers as a sentence would give them."""

import math

MISSING = "–"


def number(value: float, digits: int = 3) -> str:
    """A value to `digits` significant figures, with a real minus sign."""
    if math.isnan(value):
        return MISSING
    text = f"{value:,.0f}" if 10**digits - 0.5 <= abs(value) < 1e9 else f"{value + 0.0:.{digits}g}"
    return text.replace("-", "−")


def fixed(value: float, decimals: int = 2) -> str:
    """A value to a fixed number of decimals, as for R² or a correlation."""
    return MISSING if math.isnan(value) else f"{value:z.{decimals}f}".replace("-", "−")


def percent(share: float, decimals: int = 0) -> str:
    """A share of 1 as a percentage."""
    return MISSING if math.isnan(share) else f"{fixed(100 * share, decimals)}%"


def p_value(p: float) -> str:
    """A p-value with its sign: "p = 0.032" or "p < 0.001"."""
    return "p < 0.001" if p < 0.001 else f"p = {fixed(p, 3 if p < 0.1 else 2)}"
