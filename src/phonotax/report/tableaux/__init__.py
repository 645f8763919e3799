"""Showing tableaux.

`views` has the documents. `marks` sets out each tableau's stars, hands and shading, which `drawing`
puts on a terminal or a page, and `latex` in a paper. `hasse` draws the rankings that are entailed.
"""
