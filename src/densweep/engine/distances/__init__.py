"""The formulas, their cheap bounds, and full tables of distances."""
