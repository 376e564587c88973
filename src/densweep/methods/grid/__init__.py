"""Parts of CLIQUE: `dense_units`, `regions`, `defaults`."""
