"""Tails of F and t. Importing SciPy's would take longer than fitting a mixed model does."""

from math import exp, inf, lgamma, log, log1p, nan, pi

NORMAL_95 = 1.959963984540054


def f_tail(f: float, df1: float, df2: float) -> float:
    """The chance of an F above this. That of t in either tail is `f_tail(t**2, 1, df)`."""
    if not (0 < f < inf and df2 > 0):
        return {0.0: 1.0, inf: 0.0}.get(f, nan) if df2 > 0 else nan
    a, b, odds = df2 / 2, df1 / 2, max(df1 * f / df2, 1e-300)
    scale = exp(lgamma(a + b) - lgamma(a) - lgamma(b) + b * log(odds) - (a + b) * log1p(odds))
    if odds > (b + 1) / (a + 1):
        return scale * _beta_fraction(a, b, 1 / (1 + odds))
    return 1 - scale * _beta_fraction(b, a, odds / (1 + odds))


def _beta_fraction(a: float, b: float, x: float) -> float:
    """The continued fraction of the incomplete beta function, by Lentz's method."""
    value, upper, lower = 1.0, 1.0, 0.0
    for step in range(1, 10_000):
        m = step // 2
        term = -(a + m) * (a + b + m) if step % 2 else m * (b - m)
        term *= x / ((a + step - 1) * (a + step))
        upper, lower = 1 + term / upper, 1 / (1 + term * lower)
        value *= upper * lower
        if abs(upper * lower - 1) < 1e-15:
            break
    return 1 / (a * value)


def t_95(df: float) -> float:
    """The standard errors that a 95% interval reaches each way, by Newton's method."""
    if not df > 0:
        return nan
    t, step, peak = NORMAL_95, inf, lgamma((df + 1) / 2) - lgamma(df / 2) - log(df * pi) / 2
    while step > 1e-9 * t:
        step = (f_tail(t * t, 1, df) - 0.05) / (2 * exp(peak - (df + 1) / 2 * log1p(t * t / df)))
        t += step
    return t
