"""Short decimals, for values that people will read and type again."""


def rounded(value: float, digits: int) -> float:
    return float(f"{value:.{digits}g}")
